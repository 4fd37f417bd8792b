"""What `chat` adds to a console: wrapping, explanations, and models that no board holds."""

import sys

import pytest
from prompt_toolkit.document import Document

from flashgram import export, load
from flashgram.image.layout import PurposeName
from flashgram.reference.console import Console
from flashgram.runtime.model import ImageModel
from flashgram_host.link.chat import EXPLANATIONS, Chat, local_console
from flashgram_host.link.connection import LineError
from flashgram_host.link.editor import TerminalChat
from sketches import flashgram, image_of, made_up_lines


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("the cat sat on the mat.", ["the cat", "sat on the", "mat."]),
        ("a größenwahnsinnig b c", ["a", "größenwahn", "sinnig b c"]),
        ("日本語 日本 の", ["日本語", "日本 の"]),
        ("", [""]),
        ("[bold]:a:", ["[bold]:a:"]),
    ],
)
def test_text_is_wrapped_between_words(capsys, monkeypatch, text, rows):
    monkeypatch.setenv("COLUMNS", "10")
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    Chat(lambda _: f"{text}\r\n".encode(), ImageModel(image_of(3_000))).answer_all([""])
    assert [row.rstrip() for row in capsys.readouterr().out.splitlines()] == rows


def test_a_terminal_gets_rows_that_end_at_words_and_a_pipe_gets_whole_lines(capsys, monkeypatch):
    def replies():
        model = ImageModel(image_of(3_000))
        Chat(local_console(model), model).answer_all([""] * 5)
        return capsys.readouterr().out

    monkeypatch.setenv("COLUMNS", "20")
    piped = replies()
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    rows = replies()
    assert len(piped.splitlines()) == 5
    assert rows.split() == piped.split()
    assert max(map(len, rows.splitlines())) <= 20 < max(map(len, piped.splitlines()))


def explain_commands(reply, capsys):
    Chat(lambda _: reply, ImageModel(image_of(3_000))).answer_all(["/help"])
    return capsys.readouterr().out.splitlines()[2:]


def test_help_explains_the_commands_that_the_board_lists_and_no_others(capsys):
    lines = explain_commands(b"/seed N\r\n/pack /blink\r\nEsc stops a reply and/or a line.\r\n", capsys)
    assert [line.split()[0] for line in lines] == ["/pack", "/seed", "/help", "/quit", "/blink"]
    assert lines[0].endswith(EXPLANATIONS["/pack"][1])


def test_on_a_narrow_terminal_an_explanation_stays_in_its_column(capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "40")
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    assert explain_commands(b"/topk\r\n", capsys)[:2] == [
        "/topk K  Choose among the K likeliest",
        "         words or phrases only; 0 is all",
    ]


def test_each_command_of_the_console_is_explained_and_offered(capsys):
    model = ImageModel(image_of(3_000))
    chat = TerminalChat(local_console(model), model)
    offered = [completion.text for completion in chat.get_completions(Document("/"), None)]
    chat.answer_all(["/help"])
    shown = capsys.readouterr().out
    assert {"/seed", "/next", "/quit"} < set(offered)
    assert all(EXPLANATIONS[name][1] in shown for name in offered)


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    folder = tmp_path_factory.mktemp("trained")
    (folder / "text.txt").write_text("\n\n".join(made_up_lines(5_000, seed=1)), "utf-8")
    assert flashgram("train", folder / "text.txt", "-o", folder / "full.model").returncode == 0
    return folder / "full.model"


def test_a_trained_model_answers_as_generate_does(trained):
    word = next(made_up_lines(5_000, seed=1)).split()[0]
    result = flashgram("chat", trained, stdin=f"/temp 0,9\n/seed 7\n{word}\n{word}\n/next {word}\n/temp nan\n")
    lines = result.stdout.splitlines()
    generated = [flashgram("generate", trained, word, "--seed", seed, "--temperature", 0.9).stdout for seed in (7, 8)]
    assert lines[:4] == ["ok", "ok", *(line.rstrip("\n") for line in generated)]
    assert [line[-1] for line in lines[4:]] == ["%"] * 5
    assert result.returncode == 1
    assert result.stderr.splitlines()[-1].startswith("error: use /temp 0-10. From 0")


def test_a_trained_model_is_on_no_board(trained):
    assert "a trained model, which no board runs" in flashgram("chat", trained, "--sim").stderr


def test_an_unknown_last_word_is_told(capsys):
    model = ImageModel(image_of(3_000))
    known = max(model.words, key=len)
    Chat(local_console(model), model).answer_all([f"{known} Xylophone", f"zither {known}", ""])
    notices = [line for line in capsys.readouterr().err.splitlines() if not line.startswith("(")]
    assert len(notices) == 1
    assert "does not know 'Xylophone'" in notices[0]


def test_another_purposes_command_names_that_purpose(capsys):
    model = ImageModel(image_of(3_000))
    assert not Chat(local_console(model), model).answer_all(["/PACK hello"])
    assert "no /pack. That of an export with --for messages has" in capsys.readouterr().err


def test_a_message_to_pack_is_sent_as_typed_or_not_at_all(capsys):
    sent, message = [], "/pack  it’s a\u0308      " + "long " * 40
    chat = Chat(lambda line: sent.append(line) or b"00\r\n", ImageModel(image_of(3_000)))
    assert not chat.answer_all([message, "/pack a\tb"])
    assert sent == [message.encode()]
    assert "no tab or other control character" in capsys.readouterr().err


def test_a_long_prompt_reaches_the_board_whole_so_that_a_width_counts_it(capsys):
    model = ImageModel(image_of(6_000, purpose=PurposeName.WRITING))
    prompt = f"{'x' * 200} {model.words[0]}"
    Chat(local_console(model), model).answer_all(["/width 200", prompt])
    assert capsys.readouterr().out == "ok\n\n"


@pytest.mark.parametrize("on_terminal", [False, True])
def test_a_notice_before_a_sentence_is_a_message(capsys, monkeypatch, on_terminal):
    model = ImageModel(image_of(6_000, purpose=PurposeName.WRITING))
    monkeypatch.setattr(sys.stdout, "isatty", lambda: on_terminal)
    Chat(local_console(model), model).answer_all(["Xylophone?"])
    shown = capsys.readouterr()
    assert shown.err.splitlines()[-1] == "(it knows nothing about that)"
    assert shown.out.endswith(".\n") and "(" not in shown.out


def test_a_model_for_answers_suggests_whole_topics_and_has_no_temperature(tmp_path, capsys):
    (tmp_path / "terms.md").write_text("Shift register: It turns a few pins into many outputs.\n")
    model = export(tmp_path / "terms.md", tmp_path / "board", purpose="answers").model
    chat = TerminalChat(local_console(model), model)
    [completion] = chat.get_completions(Document("shift re"), None)
    assert (completion.text, completion.start_position) == ("Shift register", -8)
    assert not chat.answer_all(["/help", "/temp 2"])
    shown = capsys.readouterr()
    assert shown.out.startswith("Ask a question") and "this console has no /temp" in shown.err


def test_a_reset_while_the_user_types_is_told_at_the_next_line(capsys):
    model, troubles = ImageModel(image_of(3_000)), [LineError("the board was reset")]

    def ask(line):
        if troubles:
            raise troubles.pop()
        return local_console(model)(line)

    chat = TerminalChat(ask, model)
    assert [list(chat.get_completions(Document(text), None)) for text in ("b", "ba")] == [[], []]
    assert (chat.answer_all(["/info"]), chat.answer_all(["/info"])) == (False, True)
    assert capsys.readouterr().err == "error: the board was reset\n"


def test_a_line_whose_reply_was_interrupted_does_not_join_the_next(monkeypatch):
    def interrupt(console, prompt):
        raise KeyboardInterrupt

    ask = local_console(load("ready:en-small-1"))
    monkeypatch.setattr(Console, "reply", interrupt)
    with pytest.raises(KeyboardInterrupt):
        ask(b"the cat")
    assert ask(b"/info").startswith(b"flashgram format=")
