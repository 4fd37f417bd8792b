import json
import unicodedata
from pathlib import Path

import pytest

from flashgram import FlashgramError
from flashgram.text import decoding
from flashgram.text.corpus import END
from flashgram.text.report import Skip
from flashgram.text.sources import reader
from flashgram.text.tokenizer import Splitting
from vaults import lines_of, read, read_text, text_of, write_files

EXAMPLE = Path(__file__).parents[2] / "examples" / "vault"
NAMES = {
    "Diary/a.md": "one",
    "Diary 2/b.md": "two",
    "Work/Diary/c.md": "three",
    "Work/Draft x.md": "four",
    "Ü.md": "five",
}


def settings(*filters):
    return {".obsidian/app.json": json.dumps({"userIgnoreFilters": filters})}


@pytest.mark.parametrize(
    ("entry", "words"),
    [
        ("Diary/", "two three four five"),
        (" diary ", "three four five"),
        ("/diary\\//", "two four five"),
        ("/(?<name>draft) .\\.md$/", "one two three five"),
        ("Work/Diary/c.md", "one two four five"),
        ("U\u0308.md", "one two three four"),
        ("*.md", "one two three four five"),
        ("/^Diary[^]*/", "three four five"),
        ("/(?<a>r)k\\/D\\k<a>aft|[]/", "one two three five"),
        ("/^\\w\\.md|\\p{L}|^Diary\\Z/", "one two three four five"),
        ("", "one two three four five"),
    ],
)
def test_obsidians_excluded_files(tmp_path, entry, words):
    assert text_of(write_files(tmp_path, NAMES | settings(entry))) == words


def test_a_filter_that_is_no_expression_stops_the_reading(tmp_path):
    with pytest.raises(FlashgramError, match="no valid expression"):
        read(write_files(tmp_path, NAMES | settings("/*Diary/")))


def test_javascript_counts_an_emoji_as_two_characters(tmp_path):
    assert text_of(write_files(tmp_path, {"📔 Diary/a.md": "one", "b.md": "two"} | settings("/^.. Diary/"))) == "two"


def test_a_vaults_settings_hold_from_above_and_below(tmp_path):
    vault = write_files(tmp_path / "vault", NAMES | settings("Work/Diary/"))
    assert text_of(vault / "Work") == "four"
    assert text_of(tmp_path) == "one two four five"
    assert text_of(vault / "Work" / "Diary") == "three"
    assert text_of(*sorted((vault / "Work").iterdir())) == "four"


@pytest.mark.parametrize("content", ['{"userIgnoreFilters": ["Diary/"', "[]", '{"userIgnoreFilters": "Diary/"}'])
def test_damaged_settings_stop_the_reading(tmp_path, content):
    with pytest.raises(FlashgramError, match=r"app\.json is damaged"):
        read(write_files(tmp_path, NAMES | {".obsidian/app.json": content}))


@pytest.mark.parametrize(
    ("pattern", "words"),
    [
        ("diary", "two four five"),
        ("./Diary/", "two three four five"),
        ("Diary*", "four five"),
        ("Work\\Diary", "one two four five"),
        ("**/Draft*.md", "one two three five"),
        ("vault/Work/", "one two five"),
        ("vault/Work/*.md", "one two three five"),
    ],
)
def test_exclude(tmp_path, monkeypatch, pattern, words):
    write_files(tmp_path / "vault", NAMES)
    monkeypatch.chdir(tmp_path)
    assert text_of("vault", exclude=[pattern]) == words


def test_a_pattern_that_matches_nothing_stops_unless_it_is_remembered(tmp_path):
    with pytest.raises(FlashgramError, match=r"--exclude Dairy matches nothing.*nearest name is Diary\."):
        read(write_files(tmp_path, NAMES), exclude=["Dairy"])
    corpus, report = read(tmp_path, remembered_excludes=["Dairy", "Work"])
    assert (lines_of(corpus), report.unmatched_excludes) == (["one", "two", "five"], ["Dairy"])


def test_every_skipped_file_is_named_with_its_reason(tmp_path):
    files = {
        "a.md": "Kept\n\nhere",
        "b.md": "Kept\r\n\r\nhere\r\n",
        "c.md": "```\ncode\n```",
        "codes.txt": "attachment",
        "d.md": "---\nexcalidraw-plugin: raw\n---\nshape",
        "e.md": "Unseen words, größer".encode("cp1252"),
        "f.md": b"\x00\x01",
        ".obsidian/x.md": "plugin",
    }
    vault = write_files(tmp_path / "vault", files)
    (vault / "out.md").symlink_to(write_files(tmp_path, {"outside.md": "private"}) / "outside.md")
    corpus, report = read(vault)
    assert corpus.words == ["", "", "kept", "here"]
    assert (report.files, report.rows, report.blank_rows) == (1, 3, 1)
    assert {why: [Path(name).name for name in names] for why, names in report.skipped.items()} == {
        Skip.DUPLICATE: ["b.md"],
        Skip.EMPTY: ["c.md"],
        Skip.NOT_TEXT: ["codes.txt"],
        Skip.DRAWING: ["d.md"],
        Skip.UNREADABLE: ["e.md", "f.md"],
        Skip.HIDDEN: [".obsidian"],
        Skip.LINK: ["out.md"],
    }
    assert "e.md is not utf-8 text" in report.warnings[0]
    assert "--encoding" in report.warnings[0]


def test_a_file_that_fails_half_way_leaves_nothing_behind(tmp_path):
    files = {"a.txt": b"early words\n" * 50_000 + b"\xff", "b.txt": "late"}
    corpus, _ = read(write_files(tmp_path, files), splitting=Splitting.TOKENIZED)
    assert (corpus.words, corpus.tokens.tolist()) == (["", "", "late"], [2, END])


def test_place_and_form_of_names_do_not_matter(tmp_path):
    files = {"b.md": "one", "Ä.md": "two", "B/a.md": "three", "a.txt": "four"}
    decomposed = {unicodedata.normalize("NFD", name): files[name] for name in reversed(files)}
    assert text_of(write_files(tmp_path / "x", files)) == "three four one two"
    assert text_of(write_files(tmp_path / ".hidden" / "node_modules" / "y", decomposed)) == "three four one two"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_encodings_and_line_ends(tmp_path, monkeypatch, encoding, newline):
    monkeypatch.setattr(decoding, "_PIECE", 1)
    text = "---\na: b\n---\nGro\u0308ße\n\nहिन्दी भाषा\n".replace("\n", newline)
    assert read_text(tmp_path, text.encode(encoding)) == ["größe", "हिन्दी भाषा"]


@pytest.mark.parametrize(
    ("word", "encoding"), [("größe", "latin1"), ("кот", "koi8-r"), ("cat", "utf-16le"), ("猫", "iso-2022-jp")]
)
def test_a_byte_order_mark_overrules_the_named_encoding(tmp_path, word, encoding):
    for content in (word.encode(encoding), word.encode("utf-8-sig")):
        assert text_of(write_files(tmp_path, {"a.md": content}), encoding=encoding) == word


@pytest.mark.parametrize(
    ("source", "options", "message"),
    [
        ("missing", {}, "missing does not exist"),
        ("", {}, "An empty path does not exist"),
        ("wikitext-2", {}, "The sets are wikitext-2-v1"),
        ("wordfreq:en", {}, "only `flashgram export` takes"),
        ("empty", {}, "No text was found in empty"),
        ("old.txt", {}, "old.txt is not utf-8 text.*--encoding"),
        ("a.pdf", {}, "not Markdown or plain text"),
        ("a.md", {"encoding": "klingon"}, "--encoding klingon is not known"),
        ("a.md", {"ban": [Path("none")]}, "The ban list none cannot be read"),
    ],
)
def test_mistakes_get_a_message(tmp_path, monkeypatch, source, options, message):
    monkeypatch.chdir(write_files(tmp_path, {"empty/a.png": "", "old.txt": b"caf\xe9 ", "a.pdf": "x", "a.md": "x"}))
    with pytest.raises(FlashgramError, match=message):
        read(source, **options)


def test_an_endless_line_is_refused(tmp_path):
    with pytest.raises(FlashgramError, match="line of more than 16,000,000"):
        read_text(tmp_path, "x" * 16_100_000, "a.txt")


def test_tokenized_lines_are_untouched(tmp_path):
    text = " = The <unk> @-@ = \n\n%% a@b.org\tThe the\n. .\n"
    assert read_text(tmp_path, text, splitting=Splitting.TOKENIZED) == [
        "= The <unk> @-@ =",
        "%% a@b.org The the",
        ". .",
    ]
    assert "<unk>" in read(tmp_path / "Note.md", splitting=Splitting.TOKENIZED)[0].words


def test_nltk_splitting(tmp_path):
    assert read_text(tmp_path, "We don't *stop*.", splitting=Splitting.NLTK) == ["we do n't stop ."]


@pytest.mark.parametrize("splitting", [Splitting.PROSE, Splitting.TOKENIZED])
def test_banned_words_become_unknown(tmp_path, splitting):
    write_files(
        tmp_path,
        {"ban.txt": "# stay\nMoss, STRASSE\r\nfern-leaf\n", "a.md": "MOSS moss's , Straße mossy stay fern fern-leaf"},
    )
    corpus, report = read(tmp_path, ban=[tmp_path / "ban.txt"], splitting=splitting)
    assert lines_of(corpus)[0].endswith("<unk> , <unk> mossy stay fern <unk>")
    assert corpus.words == corpus.spellings == ["", "", ",", "mossy", "stay", "fern"]
    assert report.banned == 4


def test_usual_spellings(tmp_path):
    note = """# A Short Guide To Sensors
The code is on GitHub, and I like it. Sensors are cheap. Sensors: The best.
Do NOT EVER touch the LED. We do not mind which sensors work.
Wir messen die Spannung, die Leitung und die Ladung. Schaltung folgt. Meanwhile it rains.
USB
ATTENTION
"""
    corpus, _ = read(write_files(tmp_path, {"a.md": note}))
    expected = "the GitHub I sensors guide not LED Spannung Schaltung meanwhile USB attention"
    assert set(expected.split()) <= set(corpus.spellings)


@pytest.mark.parametrize(("lines", "documents"), [(1, 1), (3, 3), (400, 20), (20_000, 50)])
def test_a_single_file_is_divided_into_blocks_of_whole_lines(tmp_path, lines, documents):
    corpus, _ = read(write_files(tmp_path, {"a.txt": "a b c d\n" * lines}), splitting=Splitting.TOKENIZED)
    assert len(corpus.document_starts) == documents
    assert (corpus.tokens[corpus.document_starts - 1] == END).all()


def test_the_example_vault():
    corpus, report = read(EXAMPLE)
    assert len(corpus.document_starts) == report.files >= 25
    assert len(corpus.tokens) > 15_000
    assert not report.warnings
    assert {"Widerstand", "Arduino", "the", "LED"} <= set(corpus.spellings)
    assert {word for word in corpus.words if word and not word[0].isalnum()} <= set(".,:?'")


@pytest.mark.parametrize("options", [{}, {"keep_lines": True}])
def test_a_second_core_reads_the_same_text_and_secrets(tmp_path, monkeypatch, options):
    notes = {f"{number}.md": f"Note {number} tells of a swordfish and a {'ab' * number}." for number in range(1, 9)}
    late = {"x.md": "Password: swordfish", "y.md": "---\nprivate: true\n---\nHidden", "z.md": b"\xff\x00\x80 damaged"}
    vault = write_files(tmp_path, notes | late)
    alone, report = read(vault, **options)
    shared, read_here = [], reader._read
    monkeypatch.setattr(reader, "_LEAST_EARLY_BYTES", 0)
    monkeypatch.setattr("os.cpu_count", lambda: 2)
    monkeypatch.setattr(
        reader, "_read", lambda rows, given, *rest: shared.append(given.name) or read_here(rows, given, *rest)
    )
    both, both_report = read(vault, **options)
    assert (lines_of(both), both.lines, both_report) == (lines_of(alone), alone.lines, report)
    assert "swordfish" not in both.words and not any(name.endswith("x.md") for name in shared)
    steps = []
    reader.read_corpus([vault], progress=lambda stage, done, total: steps.append(done == total))
    assert steps[-1]
