"""Chat exports, subtitles and standard input. Every name and message here is made up."""

import json

import pytest
from typer.testing import CliRunner

from flashgram import FlashgramError
from flashgram.text.corpus import GAP
from flashgram.text.report import Skip
from flashgram.text.tokenizer import Splitting
from flashgram_host.app import make_app
from vaults import read, read_text, write_files

STAMPS = [
    "12/03/2031, 10:15 - ",
    "3/12/31, 9:05\u202fPM - ",
    "12.03.31, 10:15 - ",
    "12.03.31, 9:15 nachm. - ",
    "12/3/31 9:15\xa0p.\xa0m. - ",
    "12-03-2031 10:15 - ",
    "2031/3/12 下午9:15 - ",
    "2031-03-12, 10 h 15 - ",
    "12/03/2031 à 10:15 - ",
    "[12/03/2031, 10:15:07] ",
    "\u200e[3/12/31, 9:15:07 AM] ",
    "[12.3.2031 klo 10.15.07] ",
    "[2031. 3. 12. 오후 9:15:07] ",
    "[10:15, 12/03/2031] ",
]
IPHONE = "[12/03/2031, 10:15:07] "
TELEGRAM = {
    "name": "Zebra",
    "type": "personal_chat",
    "messages": [
        {"type": "service", "actor": "Okapi", "action": "pin_message", "text": "pinned"},
        {"type": "message", "from": "Okapi", "date": "2031-01-01T10:00:00", "text": "Hi Zebra. At the gate?\nor not"},
        {"type": "message", "from": None, "photo": "photos/1.jpg", "text": ""},
        {"type": "message", "via_bot": "@gif", "text": "from a bot"},
        {
            "type": "message",
            "text": ["ask ", {"type": "mention_name", "text": "Tapir"}, {"type": "bold", "text": " now"}],
        },
    ],
}
SUBTITLES = {
    "a.srt": "1\n00:00:01,000 --> 00:00:03,000\n{\\an8}<i>Come in,</i>\nthe tea\n\n"
    "2\n00:00:04,000 --> 00:00:05,000 X1:4\nis warm. [door\nslams]\n"
    "3\n00:00:06,000 --> 00:00:07,000\n- ZEBRA: Milk & sugar\n- (softly) 2\n",
    "a.vtt": "WEBVTT\nKind: captions\n\nNOTE by\nZebra\n\nSTYLE\n::cue {}\n\n"
    "intro\n00:01.000 --> 00:03.000 align:start\n"
    "<v Zebra>Come in, the<00:02.000><c> tea</c>\n\n00:03.000 --> 00:04.000\nCome in, the tea\nis warm.\n\n"
    "00:05.000 --> 00:06.000\n♪ Milk &amp; sugar ♪\n>> 2",
    "a.sbv": "0:00:01.000,0:00:03.000\nCome in, the tea is warm. Milk & sugar\n\n0:00:04.000,0:00:05.000\n2",
    "a.ass": "[Script Info]\nTitle: Zebra\n\n[Events]\n"
    "Dialogue: 0,0:00:01.00,0:00:03.00,Default,Zebra,0,0,0,,{\\i1}Come in,\\Nthe tea is warm.\n"
    "Dialogue: 0,0:00:04.00,0:00:05.00,Default,,0,0,0,,Milk & sugar\\N- 2",
}


def typed_lines(folder, content, name):
    return read(write_files(folder, {name: content}), keep_lines=True)[0].lines


@pytest.mark.parametrize("stamp", STAMPS)
def test_whatsapp_in_each_region(tmp_path, stamp):
    rows = [
        "Messages and calls are end-to-end encrypted.",
        "Zebra One: Come. Now: yes\nand bring bread",
        "+49 171 1: ok",
    ]
    chat = "\n".join(stamp + row for row in rows)
    assert read_text(tmp_path, chat, "chat.txt") == ["come . now : yes", "and bring bread", "ok"]


@pytest.mark.parametrize(
    "row",
    [
        'Okapi changed the subject from "a: b" to "c"',
        "Okapi changed the group description\nto two lines",
        "Okapi: <Medien ausgeschlossen>",
        "Okapi: IMG-20310312-WA0001.jpg (file attached)",
        "Okapi: This message was deleted",
        "Okapi: Missed video call",
        "Okapi: null",
        "Okapi: location: https://maps.google.com/?q=1,2",
        "Okapi: POLL:\nWhen?\nOPTION: Now (1 vote)",
        "Okapi: \u200eBild weggelassen",
        "Okapi: \u200e<attached: 00000012-PHOTO.jpg>",
        "Okapi: Tax return.pdf • \u200e3 pages \u200edocument omitted",
        "\u200eOkapi added you",
    ],
)
def test_whatsapps_own_lines(tmp_path, row):
    stamp = IPHONE if "\u200e" in row else STAMPS[0]
    chat = "\n".join(stamp + row for row in ("Zebra: one <This message was edited>", row, "Zebra: the family"))
    assert read_text(tmp_path, chat, "chat.txt") == ["one", "the family"]


def test_members_names_leave_the_messages_too(tmp_path):
    rows = ["Will Zebra: hi Okapi, OKAPI! @\u2068Tapir T\u2069", "Okapi: i will, Will. I will", "太郎: 太郎です okapi"]
    lines = typed_lines(tmp_path, "\n".join(STAMPS[0] + row for row in rows), "chat.txt")
    assert [line.replace(GAP, "_") for line in lines] == ["hi _, _! _", "i will, _. I will", "_です _"]


@pytest.mark.parametrize(
    "head",
    [
        "[04/03, 7:15 pm] {}: ",
        "\ufeff04/03/2031, 19:15 - {}: ",
        "٤\u200f/٣\u200f/٢٠٣١، ٧:٠٥ م - {}: ",
        "04.03.2031 - 16:00:27; {}: ",
        "[2031-03-04 19:15:02] {}: ",
        "2031-03-04T19:15:02Z {}: ",
        "(7:15:02 PM) {}: ",
        "Mar 4, 7:15 PM - {}: ",
        "4.03.31 г., 19:15 ч. - {}: ",
        "{} [7:15 PM]\n",
        "[19:15] <@{}> ",
        "19:15:02\t From  {}  to  Everyone : ",
        "19:15:02 From {} to Everyone:\n\t",
        "7:15PM\t{}\t",
        "2031년 3월 4일 오후 7:15, {} : ",
        "[{}] [오후 7:15] ",
        "[3/4/2031 7:15 PM] {}\n",
        "{}, [Mar 4, 2031 at 19:15]\n",
        "{} — Yesterday at 7:15 PM\n",
        "{}  7:15 PM\n",
        "{} (4 March 2031 19:15): ",
    ],
)
@pytest.mark.parametrize("place", ["export", "text", "note"])
def test_a_time_and_a_sender_go_wherever_they_stand(tmp_path, head, place):
    said = [("Zebra", "is the van free"), ("Okapi", "yes zebra"), ("Zebra", "good"), ("Okapi", "take it")]
    chat = "\n".join(head.format(name) + message for name, message in said)
    before = [] if place == "export" else [f"line {letter} of mine" for letter in "abcdefghijkl"]
    lines = read_text(tmp_path, "\n".join([*before, "", chat]), "a.md" if place == "note" else "a.txt")
    assert lines == [*before, "is the van free", "yes <unk>", "good", "take it"]


@pytest.mark.parametrize(
    ("rows", "lines"),
    [
        ([*(f"Tapir {n} joined by the group's link" for n in range(1200)), "Zebra: hi tapir"], ["hi <unk>"]),
        (["Zebra added Tapir Gnu and okapi", "Zebra: hi GNU, Okapi"], ["hi <unk> , <unk>"]),
        (["Zebra hat Tapir hinzugefügt", "Zebra: Tapirs Rad hat Luft"], ["<unk> rad hat luft"]),
        (['José "Zebra" Gnu: jose here', "Okapi: hi zebra"], ["<unk> here", "hi <unk>"]),
        (["Tom the Plumber: The tap is mine", "My Gnu: My plumber is tom"], ["the tap is mine", "my plumber is <unk>"]),
        (["Zebra: \u200eturn *left* at ~the~ _a_ mill"], ["turn left at the a mill"]),
        (["Zebra: [02/03, 6:40 pm] Gnu: one\n[02/03, 6:41 pm] Gnu: two, says gnu"], ["one", "two , says <unk>"]),
    ],
)
def test_members_and_notices(tmp_path, rows, lines):
    assert read_text(tmp_path, "\n".join(STAMPS[0] + row for row in rows), "chat.txt") == lines


def test_an_iphone_signs_notices_with_the_group_or_a_member(tmp_path):
    rows = ["Family: \u200eOkapi added Gnu", "Tapir: \u200eimage omitted", "Okapi: the family has an image of tapir"]
    chat = "\n".join(IPHONE + row for row in rows)
    assert read_text(tmp_path, chat, "chat.txt") == ["the family has an image of <unk>"]


def test_an_exports_frame_goes(tmp_path):
    rule = "=" * 60
    rows = [rule, "Guild: Zebras", rule, "[3/4/2031 7:15 PM] gnu", "one", "", "{Reactions}", "👍 (2)"]
    rows += ["[3/4/2031 7:16 PM] okapi", "two", "2031/03/05 Wed", "[Sticker]", rule, "Exported 2 message(s)"]
    assert read_text(tmp_path, "\n".join(rows), "chat.txt") == ["one", "two"]


def test_telegrams_slips_and_an_accounts_contacts(tmp_path):
    def chat(kind, text):
        return {"type": kind, "messages": [{"type": "message", "from": "Okapi", "text": text}]}

    emoji = {"type": "custom_emoji", "text": "🙂", "document_id": "FILE"}
    chats = [chat("personal_chat", ["ask gnu", "CONTROL", emoji]), chat("bot_chat", "Your balance")]
    export = json.dumps({"contacts": {"list": [{"first_name": "Gnu"}]}, "chats": {"list": chats}}, indent=1)
    export = export.replace('"FILE"', "files/a.webm").replace("CONTROL", "\\x0C")
    assert read_text(tmp_path, export, "result.json") == ["ask <unk> 🙂"]


@pytest.mark.parametrize(
    ("cues", "lines"),
    [
        (["Zebra Gnu: It leaks.", "okapi: Mend it, Zebra."], ["it leaks .", "mend it , <unk> ."]),
        (
            ["<v Zebra>It leaks.", "Mend it, Zebra.", "Listen: no."],
            ["it leaks .", "mend it , <unk> .", "listen : no ."],
        ),
        (["It is late,\n\nso go.", "{\\p1}m 0 0 l 5 5{\\p0}Yes."], ["it is late , so go .", "yes ."]),
    ],
)
def test_speakers_blank_rows_and_drawings_in_subtitles(tmp_path, cues, lines):
    film = "".join(f"{n}\n00:00:0{n},000 --> 00:00:0{n},900\n{cue}\n\n" for n, cue in enumerate(cues))
    assert read_text(tmp_path, film, "a.srt") == lines


def test_a_chat_in_a_note_leaves_the_rest_to_markdown(tmp_path):
    assert read_text(tmp_path, f"{STAMPS[0]}Zebra: one %% x %%\n{STAMPS[0]}Okapi: two") == ["one", "two"]
    assert read_text(tmp_path, f"{STAMPS[0]}Meeting: notes\n\n# Plan\n```\ncode\n```")[1:] == ["plan"]


def test_a_diary_with_times_is_no_chat(tmp_path):
    diary = "\n".join(STAMPS[0] + row for row in ("went to town", "slept", "Note to self: fly", "had to eat"))
    assert read_text(tmp_path, diary, "diary.txt") == ["went to town", "slept", "fly", "had to eat"]


@pytest.mark.parametrize("name", ["chat.txt", "messages.txt"])
def test_messages_are_kept_as_typed(tmp_path, name):
    messages = ["Ok...  See  U -> *later*. Bye", "it’s ❤️ :)", ":)", "mail me@example.org , ok", "- 2 * 3"]
    rows = [f"{STAMPS[0]}Zebra: {message}" for message in messages] if name == "chat.txt" else messages
    assert typed_lines(tmp_path, "\n".join(rows), name) == [line.replace("me@example.org", GAP) for line in messages]


@pytest.mark.parametrize(
    "export",
    [
        TELEGRAM,
        {
            "personal_information": {"first_name": "Zebra"},
            "chats": {"list": [{"id": 777000, "messages": [{"type": "message", "text": "New login"}]}, TELEGRAM]},
        },
    ],
)
def test_telegram(tmp_path, export):
    lines = typed_lines(tmp_path, json.dumps(export, indent=1), "result.json")
    assert lines == [f"Hi {GAP}. At the gate?", "or not", f"ask {GAP} now"]


def test_messages_copied_from_telegram(tmp_path):
    chat = "Zebra One, [12.03.2031 10:15]\nhi Okapi\n\nOkapi, [12.03.2031 10:16]\n[ Photo ]\nlook"
    assert read_text(tmp_path, chat, "chat.txt") == ["hi <unk>", "look"]


@pytest.mark.parametrize("name", SUBTITLES)
@pytest.mark.parametrize("is_renamed", [False, True])
def test_subtitles(tmp_path, name, is_renamed):
    lines = read_text(tmp_path, SUBTITLES[name], "a.txt" if is_renamed else name)
    assert lines == ["come in , the tea is warm .", "milk & sugar", "2"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "id,text\n1,hello", "is a table"),
        ("a.TSV", "id\ttext", "is a table"),
        ("table", "id;text\n1;hello you\n2;bye", "a table"),
        ("a.org", "* Heading", "is an Org file"),
        ("a.txt", "#+TITLE: Notes\n* Heading", "is an Org file"),
        ("a.json", '{"a": 1}', "no Telegram export"),
        ("a.json", '{"messages": [{"role": "user", "content": "hi"}]}', "no Telegram export"),
        ("a.json", "[" * 100_000, "no Telegram export"),
        ("a.txt", '[{"a": 1}]', "no Telegram export"),
        ("a.jsonl", '{"a": 1}\n{"a": 2}', r"not one whole JSON text \(line 2\)"),
        ("messages.html", "<p>", "export a chat as JSON"),
        ("chat.zip", "PK", "Unpack it"),
    ],
    ids=lambda value: value[:20],
)
def test_a_file_that_is_not_understood_gets_a_message(tmp_path, name, content, message):
    with pytest.raises(FlashgramError, match=message):
        read_text(tmp_path, content, name)


def test_in_a_folder_such_files_are_named(tmp_path):
    write_files(tmp_path, {"a.csv": "a,b", "b.org": "* c", "c.md": "text"})
    write_files(tmp_path / "chat", {"result.json": json.dumps(TELEGRAM)})
    assert read(tmp_path, splitting=Splitting.TOKENIZED)[0].words[2:] == ["text"]
    assert len(read(tmp_path)[1].skipped[Skip.OTHER_FORMAT]) == 2
    assert read(tmp_path / "a.csv", splitting=Splitting.TOKENIZED)[0].words[-1] == "a,b"


@pytest.mark.parametrize(
    ("piped", "printed"),
    [
        ("Grüße. Bis bald.".encode("utf-16"), "grüße .\nbis bald .\n"),
        ("# Title\n```\ncode\n```\nSee [[a|this]]", "title\nsee this\n"),
        (f"{STAMPS[0]}Zebra: hello", "hello\n"),
        (json.dumps(TELEGRAM), "hi <unk> . at the gate ?\nor not\nask <unk> now\n"),
        ("", ""),
    ],
)
def test_standard_input(piped, printed):
    result = CliRunner().invoke(make_app("text"), ["text", "-"], input=piped)
    assert (result.stdout, result.exit_code) == (printed, 0 if piped else 1)
