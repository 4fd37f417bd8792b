import pytest

from flashgram import FlashgramError
from vaults import lines_of, read, read_text, write_files


def banned(folder, entries, text, name="Note.md", **options):
    write_files(folder, {"ban": entries})
    return " / ".join(read_text(folder, text, name, ban=[folder / "ban"], **options))


@pytest.mark.parametrize(
    ("entries", "text", "left"),
    [
        ("der Vorteil", "Der Vorteil ist der Preis, ein Vorteil", "<unk> ist der preis , ein vorteil"),
        ("red barn", "a RED  **barn**, the red-barn's door, red barns", "a <unk> , the <unk> door , red barns"),
        ("red barn", "the red\nbarn is red", "the <unk> / <unk> is red"),
        ("red barn\nbarn owl", "a red barn owl flies", "a <unk> flies"),
        ("moss # is green\nfern#too\n#leaf", "moss is green fern too leaf", "<unk> is green <unk> too leaf"),
        ("C#, C++", "in C# or C++ or C", "in <unk> or <unk> or c"),
        (
            '- "moss"; fern\tleaf\n2. 1,000',
            "moss a fern b leaf c 1,000 d 1 e 2",
            "<unk> a <unk> b <unk> c <unk> d 1 e 2",
        ),
        ("O'Neil", "ask O’Neil or ex-O'Neil-fans now", "ask <unk> or <unk> now"),
        ("ışık\nİpek", "IŞIK ve ipek", "<unk> ve <unk>"),
        ("斑马", "看斑马和马", "看 <unk> 和 马"),
        ("🍆", "an 🍆 here", "an <unk> here"),
        ("moss", "a mo\u00adss and mo\u200bss b", "a <unk> and <unk> b"),
    ],
)
def test_entries(tmp_path, entries, text, left):
    assert banned(tmp_path, entries, text) == left


def test_a_phrase_across_sentences_and_lines(tmp_path):
    assert banned(tmp_path, "Acme Inc. Europe", "At Acme Inc. Europe we work.", "a.txt") == "at <unk> we work ."
    assert banned(tmp_path, "b c", "a b\nc d\n" * 9) == " / ".join(["a <unk> / <unk> d"] * 9)


@pytest.mark.parametrize("list_encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_encoding_option_garbles_no_list(tmp_path, list_encoding):
    left = banned(tmp_path, "Müller".encode(list_encoding), "Herr Müller".encode("cp1252"), encoding="cp1252")
    assert left == "herr <unk>"


@pytest.mark.parametrize(
    ("entries", "cause"),
    [
        ("", "has no words"),
        ("\ufeff \n# moss\n", "has no words"),
        ("{\\rtf1\\ansi\n\\f0\\fs24 moss\\\nfern}", "is rich text"),
        ("<!DOCTYPE html>\n<p>moss</p>", "is rich text"),
        (b"PK\x03\x04\x00\x00", "is not text"),
        ("Müller".encode("cp1252"), "is not utf-8 text"),
    ],
)
def test_a_list_that_would_ban_nothing_is_refused(tmp_path, entries, cause):
    with pytest.raises(FlashgramError, match=f"The ban list .*ban {cause}"):
        banned(tmp_path, entries, "moss", encoding="cp1252")


def test_lists_add_up_and_a_new_entry_that_matches_nothing_is_named(tmp_path):
    write_files(tmp_path, {"a": "moss", "b": "fern, red barn", "n.md": "Moss, fern and ivy grow"})
    lists = [tmp_path / "a", tmp_path / "b"]
    corpus, report = read(tmp_path, ban=lists, remembered_bans=["ivy", "oak"], keep_lines=True)
    assert (lines_of(corpus), corpus.lines) == (["<unk> , <unk> and <unk> grow"], ["\ufffc, \ufffc and \ufffc grow"])
    assert report.ban_entries == ["ivy", "oak", "moss", "fern", "red barn"]
    assert report.warnings == ["These banned entries matched nothing: red barn."]
