"""What was excluded stays out when it is renamed, moved or edited."""

import json
import shutil

import pytest

from flashgram.text.report import Skip
from vaults import lines_of, read, write_files

TEMPLATE = "# Today\nWhat went well, and what will I do better tomorrow?\n"
NOTES = {
    "Garden/Beans.md": TEMPLATE + "The beans are up.",
    "Journal/2031/Monday.md": TEMPLATE + "The zebra kept me awake all night, and I told nobody about it.",
    "Journal/Short.md": "Saw the okapi again.",
}


def read_again(vault, fingerprints, **options):
    corpus, report = read(vault, remembered_fingerprints=json.loads(json.dumps(fingerprints)), **options)
    return " ".join(lines_of(corpus)), report


@pytest.fixture(params=["--exclude", "Obsidian"])
def fingerprints(request, tmp_path):
    write_files(tmp_path, NOTES)
    if request.param == "Obsidian":
        write_files(tmp_path, {".obsidian/app.json": '{"userIgnoreFilters": ["Journal/"]}'})
    return read_again(tmp_path, [], exclude=["Journal"] * (request.param == "--exclude"))[1].fingerprints


def test_a_renamed_folder_stays_out_with_all_that_is_new_in_it(tmp_path, fingerprints):
    for old, new, animal in [("Journal", "Diary", "tapir"), ("Diary", "Garden/Days", "gnu")]:
        (tmp_path / old).rename(tmp_path / new)
        write_files(tmp_path, {f"{new}/{animal}.md": f"A {animal} came.", "Garden/Peas.md": TEMPLATE + "Peas too."})
        text, report = read_again(tmp_path, fingerprints)
        assert "beans" in text and "peas" in text
        assert not {"zebra", "okapi", "tapir", "gnu"} & set(text.split())
        fingerprints = report.fingerprints


def test_an_edited_note_is_known_among_public_ones(tmp_path, fingerprints):
    shutil.rmtree(tmp_path / "Journal")
    edited = {
        "Garden/Night.md": TEMPLATE + "That zebra kept me awake all night, and I told no one about it.\nMore later.",
        "Seen.md": "Saw the okapi again today.",
        "Links.md": "See [[Night]] for more.",
    }
    text, report = read_again(write_files(tmp_path, edited), fingerprints)
    assert text.endswith("the beans are up . see <unk> for more .")
    assert len(report.skipped[Skip.MOVED]) == 2


def test_a_note_that_is_away_for_one_export_is_not_forgotten(tmp_path, fingerprints):
    shutil.rmtree(tmp_path / "Journal")
    fingerprints = read_again(tmp_path, fingerprints)[1].fingerprints
    assert "okapi" not in read_again(write_files(tmp_path, {"Back.md": NOTES["Journal/Short.md"]}), fingerprints)[0]


def test_an_excluded_backup_does_not_hide_its_original(tmp_path):
    write_files(tmp_path, {"Beans.md": "The beans are up.", "Backup/Beans.md": "The beans are up."})
    fingerprints = read_again(tmp_path, [], exclude=["Backup"])[1].fingerprints
    assert read_again(tmp_path, fingerprints, exclude=["Backup"])[0] == "the beans are up ."
