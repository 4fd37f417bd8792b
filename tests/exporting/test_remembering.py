"""A later export never lets in what an earlier one left out."""

import hashlib
import json
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

import flashgram
from flashgram import FlashgramError
from vaults import write_files

TOPICS = {"Diary/a.md": "okapi", "Work/Health/b.md": "tapir", "c.md": "lemur", "d.md": "gecko"}
ALL = set(TOPICS.values())


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("FLASHGRAM_DATA", str(tmp_path / "data"))
    monkeypatch.chdir(tmp_path)
    write_files(tmp_path / "vault", {name: f"The {word} is here. " * 4 for name, word in TOPICS.items()})
    return write_files(tmp_path, {"first.txt": "lemur\n", "second.txt": "gecko\n"})


def left_out(sources="vault", output="out", **options):
    return ALL - set(flashgram.export(sources, output, **options).model.words)


def default_budget(**options):
    with TemporaryDirectory() as folder:
        return flashgram.export("The cat is here.\n" * 4, folder, **options).budget


def snapshot(folder):
    return {path.relative_to(folder): path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def test_filters_add_up_until_they_are_forgotten():
    assert left_out(exclude=["Diary", "Health"], ban="first.txt") == {"okapi", "tapir", "lemur"}
    assert left_out(exclude="Diary") == {"okapi", "tapir", "lemur"}
    assert left_out(exclude="d.md", sources=["vault", "first.txt"]) == ALL
    assert left_out(forget=True, ban="second.txt") == {"gecko"}
    assert left_out() == {"gecko"}


def test_the_user_is_told_what_was_remembered_and_what_was_not():
    flashgram.export("vault", "out", board="nano", exclude="Diary", ban="first.txt", budget=3000)
    again = flashgram.export("vault", "out")
    assert "--board nano --exclude Diary --ban first.txt" in again.notes[0] and "also had --budget" in again.notes[1]
    assert (again.board.name, again.budget, again.warnings) == ("nano", default_budget(board="nano"), [])
    assert flashgram.export("vault", "out", forget=True).board.name == "uno"


def test_without_sources_the_last_export_is_repeated_from_anywhere(home, monkeypatch):
    options = {"board": "mega", "budget": 50_000, "order": 2, "vocab": 5, "library": True, "name": "poems"}
    flashgram.export("vault", "out", exclude="vault/Diary", ban="first.txt", **options)
    before = snapshot("out")
    monkeypatch.chdir(home / "vault" / "Work")
    assert flashgram.export(None, home / "out").warnings == []
    assert snapshot(home / "out") == before
    for_uno = flashgram.export(None, home / "out", board="uno")
    assert (for_uno.budget, for_uno.model.order) == (default_budget(library=True), 2)


@pytest.mark.parametrize(("library", "default"), [(False, "writing"), (True, "typing")])
def test_the_purpose_is_remembered(library, default):
    other = {"writing": "typing", "typing": "writing"}[default]
    assert flashgram.export("vault", "out", library=library).model.purpose == default
    flashgram.export(None, "out", purpose=other)
    assert flashgram.export("vault", "out").model.purpose == other
    shutil.rmtree("data")
    assert flashgram.export("vault", "out").model.purpose == other
    assert flashgram.export("vault", "out", forget=True).model.purpose == default


def test_a_repeated_export_reads_no_private_note_unasked():
    flashgram.export("vault", "out", include_private=True)
    Path("vault/c.md").write_text("---\nprivate: true\n---\n" + Path("vault/c.md").read_text())
    again = flashgram.export(None, "out")
    assert "lemur" not in again.model.words and "--include-private" in again.notes[1]
    assert left_out(None, include_private=True) == set()


def test_the_longest_phrase_is_repeated():
    flashgram.export("vault", "out", longest_phrase=3)
    assert flashgram.export(None, "out").settings.longest_phrase == 3
    with pytest.raises(FlashgramError, match="--longest-phrase 0 is too small"):
        flashgram.export(None, "out", longest_phrase=0)


@pytest.mark.parametrize("is_new", [False, True])
def test_the_slower_of_two_exports_does_not_undo_the_others_filter(is_new):
    if not is_new:
        left_out()
    with pytest.raises(FlashgramError, match="another export wrote"):
        left_out(on_read=lambda *_: left_out(ban="first.txt"))
    assert "lemur" not in flashgram.load("out").words
    assert left_out() == {"lemur"}


def test_a_library_stays_a_library_of_its_name():
    flashgram.export("vault", "out", library=True, name="poems")
    assert flashgram.export("vault", "out", forget=True).archive == Path("out/poems_model.zip")


def test_a_board_outside_the_table_keeps_its_budget():
    flashgram.export("vault", "out", board="atmelavr:ATmega1284P", budget=5000)
    assert flashgram.export("vault", "out").budget == 5000


def test_the_shared_folder_holds_nothing_private_and_the_rest_is_the_owners_alone(home):
    left_out(exclude="Diary", ban="first.txt")
    shared = b"".join(snapshot("out").values()).lower()
    assert [word for word in (b"diary", b"lemur", b"first.txt", home.name.encode()) if word in shared] == []
    assert b"Diary" in b"".join(snapshot("data").values())
    assert [path for path in (home / "data").rglob("*") if path.stat().st_mode & 0o077] == []


def test_the_id_is_the_same_for_the_same_export_and_differs_between_users(home, monkeypatch):
    for output in "ab":
        left_out(output=output, exclude="Diary")
    monkeypatch.setenv("FLASHGRAM_DATA", str(home / "other"))
    left_out(output="c", exclude="Diary")
    assert snapshot("a") == snapshot("b") != snapshot("c")


def test_copies_remember_and_then_go_their_own_ways(home):
    left_out(exclude="Diary")
    shutil.copytree("out", "copy")
    Path("out").rename("moved")
    assert left_out(output="moved", forget=True, exclude="Health") == {"tapir"}
    assert left_out(None, "copy") == {"okapi"}


@pytest.mark.parametrize("pattern", ["Health", "Work/Health", "/Work/Health/", "vault/Work/Health", "vault/W*/Health"])
@pytest.mark.parametrize("change", ["moved", "copied", "wider", "narrower"])
def test_a_pattern_outlives_changes_to_the_source(home, monkeypatch, pattern, change):
    write_files(home, {"vault/Work/e.md": "The work is here. The work is done."})
    output = home.with_name(f"{home.name}-out")
    left_out(output=output, exclude=pattern)
    if change in ("moved", "copied"):
        (shutil.move if change == "moved" else shutil.copytree)("vault", "other")
    monkeypatch.chdir(home / "data")
    source = {"wider": home, "narrower": home / "vault" / "Work"}.get(change, home / "other")
    assert "tapir" in left_out(source, output)


def test_a_path_in_one_source_does_not_spread_to_another():
    write_files(Path("more"), {"Diary/e.md": "The okapi is there. " * 4})
    assert left_out(["vault", "more"], exclude="vault/Diary") == left_out(None) == set()


JOURNAL = "Today the quokka came to see me again. I told the quokka all about the matter with my sister.\n"


@pytest.mark.parametrize("by", ["--exclude", "Obsidian"])
@pytest.mark.parametrize("old_name_returns", [False, True])
def test_excluded_notes_stay_out_under_a_new_name(home, by, old_name_returns):
    write_files(home / "vault", {"Journal/monday.md": JOURNAL})
    if by == "Obsidian":
        write_files(home / "vault", {".obsidian/app.json": '{"userIgnoreFilters": ["Journal/"]}'})
    flashgram.export("vault", "out", exclude="Journal" if by == "--exclude" else None)
    Path("vault/Journal").rename("vault/Days")
    if old_name_returns:
        Path("vault/Journal").mkdir()
    for sources in ("vault", None):
        assert "quokka" not in flashgram.export(sources, "out").model.words
    assert "quokka" in flashgram.export("vault", "out", forget=True).model.words


@pytest.mark.parametrize("by", ["--exclude", "Obsidian"])
@pytest.mark.parametrize("change", ["renamed", "old name returns", "was empty", "version 2", "among sources"])
def test_a_renamed_folder_with_other_notes_stops_the_export(home, by, change):
    def export(**options):
        return flashgram.export(
            sorted(Path("vault").glob("[!.]*")) if change == "among sources" else "vault", "out", **options
        )

    write_files(home / "vault", {"Journal/scan.png" if change == "was empty" else "Journal/monday.md": JOURNAL})
    if by == "Obsidian":
        write_files(home / "vault", {".obsidian/app.json": '{"userIgnoreFilters": ["Journal/"]}'})
    export(exclude="Journal" if by == "--exclude" else None)
    if change == "version 2":
        as_version(2, home)
    shutil.rmtree("vault/Journal")
    write_files(home / "vault", {"Days/friday.md": "A numbat has moved in. " * 4})
    if change == "old name returns":
        write_files(home / "vault", {"Journal/sunday.md": "Nothing much happened today."})
    before = snapshot("out")
    with pytest.raises(FlashgramError, match="Days is new"):
        export()
    assert snapshot("out") == before
    assert "numbat" not in export(exclude="Days").model.words
    write_files(home / "vault", {"Garden/beans.md": "The beans are up. " * 4})
    assert "beans" in export().model.words


def test_a_new_folder_is_read_while_the_excluded_one_is_there(home):
    left_out(exclude="Diary")
    write_files(home / "vault", {"Diary/b.md": JOURNAL, "Garden/beans.md": "The beans are up. " * 4})
    assert "beans" in flashgram.export(None, "out").model.words
    assert "tapir" in flashgram.export("vault/Work", "out").model.words


def as_version(version, home):
    """Rewrite the settings as an earlier release stored them."""
    [path] = (home / "data" / "exports").glob("*.json")
    record = json.loads(path.read_text()) | {"version": version}
    filters = record["settings"]["filters"]
    filters["fingerprints"] = [entry for entry in filters["fingerprints"] if entry.startswith(("note1", "folder1"))]
    if version == 1:
        del record["settings"]["longest_phrase"], filters["fingerprints"]
    contents = json.dumps(record).encode()
    new_id = hashlib.sha256(contents).hexdigest()[:32]
    path.with_stem(new_id).write_bytes(contents)
    manifest = Path("out/.flashgram.json")
    manifest.write_text(manifest.read_text().replace(path.stem, new_id))


def test_settings_of_version_1_are_repeated(home):
    left_out(exclude="Diary", ban="first.txt", board="nano")
    before = snapshot("out")
    as_version(1, home)
    assert left_out(None) == {"okapi", "lemur"}
    assert snapshot("out") == before


@pytest.mark.parametrize("old_name_returns", [False, True])
def test_settings_of_version_1_stop_at_a_folder_that_may_have_moved(home, old_name_returns):
    left_out(exclude=["Diary", "Health"])
    as_version(1, home)
    Path("vault/Diary").rename("vault/Days")
    if old_name_returns:
        Path("vault/Diary").mkdir()
    with pytest.raises(FlashgramError, match="Diary, which is now gone or empty"):
        left_out(None)


def test_text_in_memory_is_exported_and_never_stored(home):
    assert "quokka" in flashgram.export(JOURNAL.split(". "), "out").model.words
    assert b"sister" not in b"".join(snapshot("data").values())
    with pytest.raises(FlashgramError, match="Name the sources again"):
        left_out(None)


def test_a_remembered_pattern_may_match_nothing():
    left_out(exclude="Diary")
    shutil.rmtree("vault/Diary")
    [warning] = flashgram.export("vault", "out", exclude="Diary").warnings
    assert "--exclude Diary now matches nothing" in warning


@pytest.mark.parametrize(("edit", "banned"), [(None, {"lemur"}), ("\n", {"lemur"}), ("gecko\n", {"lemur", "gecko"})])
def test_a_ban_outlives_its_file(edit, banned):
    left_out(ban="first.txt")
    Path("first.txt").write_text(edit) if edit else Path("first.txt").unlink()
    exported = flashgram.export(None, "out")
    assert ALL - set(exported.model.words) == banned
    assert "stays banned (lemur)" in exported.warnings[0]


@pytest.mark.parametrize("loss", ["another computer", "damage", "version 1"])
def test_unknown_filters_stop_the_export(home, loss):
    left_out(exclude=["Diary", "Health"], board="nano")
    [record] = (home / "data" / "exports").glob("*.json")
    if loss == "another computer":
        shutil.rmtree("data")
    elif loss == "damage":
        record.write_text(record.read_text().replace("Health", "Wealth"))
    else:
        fields = json.loads(Path("out/.flashgram.json").read_text())
        fields |= {"version": 1, "filters": fields.pop("origin")["filters"]}
        Path("out/.flashgram.json").write_text(json.dumps(fields))
    before = snapshot("out")
    for sources, exclude in ((None, None), ("vault", None), ("vault", "Diary")):
        with pytest.raises(FlashgramError, match=r"(?s)left text out with --exclude.*--forget --board nano"):
            flashgram.export(sources, "out", exclude=exclude)
    assert snapshot("out") == before
    assert left_out(exclude="Diary", forget=True) == {"okapi"}


def as_record_of_version_2():
    fields = json.loads(Path("out/.flashgram.json").read_text())
    fields["origin"] = {"purpose": "writing", "filters": [], "settings_id": fields["origin"]["settings_id"]}
    Path("out/.flashgram.json").write_text(json.dumps(fields | {"version": 2}))


@pytest.mark.parametrize("is_old", [False, True])
def test_another_computer_keeps_to_the_longest_phrase(is_old):
    flashgram.export("vault", "out", longest_phrase=1)
    shutil.rmtree("data")
    if is_old:
        as_record_of_version_2()
    assert flashgram.export("vault", "out").settings.longest_phrase == 1


@pytest.mark.parametrize(("is_old", "message"), [(False, "the vault's settings"), (True, "Diary/, which is now gone")])
def test_another_computer_does_not_trust_the_vaults_settings(home, is_old, message):
    write_files(home / "vault", {".obsidian/app.json": '{"userIgnoreFilters": ["Diary/"]}'})
    assert left_out() == {"okapi"}
    shutil.rmtree("data")
    if is_old:
        as_record_of_version_2()
    Path("vault/Diary").rename("vault/Days")
    with pytest.raises(FlashgramError, match=message):
        left_out()


def test_without_filters_another_computer_needs_only_the_sources():
    left_out(board="nano")
    shutil.rmtree("data")
    with pytest.raises(FlashgramError, match="no record of the sources"):
        left_out(None)
    assert flashgram.export("vault", "out").board.name == "nano"


def test_what_cannot_be_repeated_is_named():
    flashgram.train("vault", "full")
    left_out(exclude="Diary")
    with pytest.raises(FlashgramError, match="cannot filter a trained model"):
        left_out("full")
    with pytest.raises(FlashgramError, match="Name a SOURCE"):
        left_out(None, forget=True)
    shutil.move("vault", "other")
    with pytest.raises(FlashgramError, match="which is gone"):
        left_out(None)


def test_a_data_folder_that_cannot_be_written_costs_only_the_memory():
    Path("data").touch()
    assert "will not be remembered" in flashgram.export("vault", "out", exclude="Diary").warnings[0]
    with pytest.raises(FlashgramError, match="no record"):
        left_out()
