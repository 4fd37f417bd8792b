"""What an owner has marked or hidden stays out, and so does its name."""

import json
from pathlib import Path

import pytest

from flashgram import FlashgramError
from flashgram.text.report import Skip
from flashgram.text.tokenizer import Splitting
from vaults import lines_of, read, text_of, write_files

EXCLUDING = json.dumps({"userIgnoreFilters": ["Private/"]})


@pytest.mark.parametrize(
    "top",
    [
        *(
            f"---\n{properties}\n---\n"
            for properties in [
                "private: true",
                "Private: Yes  # for now",
                'title: x\ndraft: "true"\ntags:\n- a',
                "publish: False",
                "published: no",
                "dg-publish: false",
                "'private': on",
                "private:true",
                "private:\n  - true",
                "private:\ttrue",
                "  title: x\n  private: true",
                "{title: x, private: true}",
                "title: Zebra: a story\nday: {{date}}\nprivate: true",
                "private: false\npublish: false",
                "visibility: private",
            ]
        ),
        "\ufeff---\r\nprivate: true\r\n---\r\n",
        "\n\n---\nprivate: true\n---\n",
        "---\nprivate: true\n\n",
        "<%* let a -%>\n---\nprivate: true\n---\n",
        "+++\ntitle = 'x'\ndraft = true\n+++\n",
        "public:: false\n\n- ",
        "# Title\nprivate:: true\n",
    ],
)
def test_a_marked_note_is_skipped_unless_asked_for(tmp_path, top):
    corpus, report = read(write_files(tmp_path, {"a.md": top + "zebra", "b.md": "open"}))
    assert (lines_of(corpus), report.skipped) == (["open"], {Skip.MARKED: [str(tmp_path / "a.md")]})
    assert "zebra" in text_of(tmp_path, include_private=True)


@pytest.mark.parametrize(
    "note",
    [
        *(
            f"---\n{properties}\n---\nopen"
            for properties in [
                "private: false",
                "draft: No\npublish: true",
                "private:\npublish:",
                "title: 'private: true'",
                "about: |\n  private: true",
                "comments:\n  private: true",
                "# private: true\na: b",
                "private_key_size: 4",
            ]
        ),
        "```yaml\nprivate: true\n```\nopen",
    ],
)
def test_what_only_looks_like_a_mark(tmp_path, note):
    assert text_of(write_files(tmp_path, {"a.md": note})) == "open"


def test_marks_hold_for_a_named_file_a_text_file_and_tokenized_text(tmp_path):
    write_files(tmp_path, dict.fromkeys(("a.md", "a.txt"), "---\ndraft: true\n---\nzebra"))
    for name, splitting in (("a.md", Splitting.PROSE), ("a.txt", Splitting.PROSE), ("a.md", Splitting.TOKENIZED)):
        with pytest.raises(FlashgramError, match="--include-private"):
            read(tmp_path / name, splitting=splitting)


@pytest.mark.parametrize(
    "settings",
    [
        {".obsidian-mobile/app.json": EXCLUDING},
        {".obsidian/app.json": "{}", ".phone/app.json": EXCLUDING},
        {"logseq/config.edn": '{;; :hidden ["/Open"]\n :a "x;y" :hidden ["/else" ; "Open"\n "Private"]}'},
        {"dendron.yml": "workspace:\n  vaults:\n  - fsPath: Open\n  - fsPath: Private\n    visibility: private"},
    ],
)
def test_each_apps_settings(tmp_path, settings):
    notes = {"Private/Zebra.md": "zebra", "Open/a.md": "see [[Zebra]] now"}
    vault = write_files(tmp_path / "vault", settings | notes)
    for source in (vault, tmp_path, vault / "Open", vault / "Open" / "a.md"):
        assert text_of(source) == "see <unk> now"


@pytest.mark.parametrize("settings", [{"logseq/config.edn": '{:hidden ["/a"'}, {"dendron.yml": "vaults: ["}])
def test_damaged_settings_stop_the_reading(tmp_path, settings):
    with pytest.raises(FlashgramError, match="is damaged"):
        read(write_files(tmp_path, settings | {"a.md": "text"}))


def test_logseqs_backups_are_skipped_but_not_notes_about_logseq(tmp_path):
    files = {"graph/logseq/bak/pages/a/1.md": "old", "graph/pages/a.md": "new", "notes/logseq/tips.md": "tips"}
    corpus, report = read(write_files(tmp_path, files))
    assert (lines_of(corpus), Path(*report.skipped[Skip.LOGSEQ]).name) == (["new", "tips"], "logseq")


@pytest.mark.parametrize(
    ("link", "shown"),
    [
        *(
            (link, "<unk>")
            for link in [
                "[[zebra TROUBLE]]",
                "[[Private/Zebra trouble.md#Causes]]",
                "[[Zebra trouble#Causes|the causes]]",
                "[[Zebra trouble|my zebra's state]]",
                "[[Zebra trouble|Stripes]]",
                "[[Zebra trouble|the other note]]",
                "[[Stripes]]",
                "[Zebra trouble](Private/Deep/Zebra%20trouble.md)",
                "[**Zebra**](<../Zebra trouble.md>)",
                "[Zebra](Zebra trouble.md)",
                "[Zebra]([[Zebra trouble]])",
                "[Zebra][ref]",
                "[[Private/Not yet written]]",
                "[[Marked one]]",
                "[[Diary day]]",
                "[[Thrown away]]",
                "[[health/Knee]]",
                "[[Kna\u0308uel]]",
            ]
        ),
        ("[zebra](https://example.org/Zebra%20trouble)", "zebra"),
        ("[[Ideas]]", "ideas"),
        ("[[Zebra]]", "zebra"),
    ],
)
def test_a_link_does_not_name_an_excluded_note(tmp_path, link, shown):
    files = {
        ".obsidian/app.json": EXCLUDING,
        ".trash/Thrown away.md": "x",
        "Private/Deep/Zebra trouble.md": "---\naliases: [Stripes]\n---\n",
        "Private/Ideas.md": "x",
        "Private/health___Knee.md": "x",
        "Private/Knäuel.md": "x",
        "Diary/Diary day.md": "x",
        "Marked one.md": "---\nprivate: true\n---\n",
        "Ideas.md": "",
        "A.md": f"See {link} now\n\n[ref]: Zebra%20trouble.md",
    }
    assert text_of(write_files(tmp_path, files), exclude=["Diary"]) == f"see {shown} now"


def test_a_new_pattern_may_lie_in_a_folder_that_is_left_out_already(tmp_path):
    write_files(tmp_path, {"Diary/2020/a.md": "zebra", "b.md": "open"})
    assert text_of(tmp_path, remembered_excludes=["Diary"], exclude=["Diary/2020", "a.md"]) == "open"
