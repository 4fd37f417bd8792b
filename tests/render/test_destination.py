"""Exports never harm what is in their folder."""

import errno
import itertools
import json
import re
import shutil
import zipfile
from pathlib import Path
from unittest.mock import create_autospec

import pytest

import flashgram
from flashgram import FlashgramError
from flashgram.boards import BOARDS
from flashgram.purposes import PURPOSES
from flashgram.render.destination import check_destination
from flashgram.render.manifest import Origin, check_whole, digest, read_manifest
from flashgram.render.project import write_project

UNO, MEGA = BOARDS["uno"], BOARDS["mega"]


def write_library(image, vocabulary, board, directory, name="notes", **options):
    return write_project(image, vocabulary, board, directory, name, **options)


def kept(written):
    assert not written.warnings
    return tuple(re.findall(r"^Kept your edited (\S+)\.", "\n".join(written.notes), re.MULTILINE))


def snapshot(directory):
    return {p.relative_to(directory).as_posix(): p.is_file() and p.read_bytes() for p in directory.rglob("*")}


def append(path, text):
    path.write_text(path.read_text() + text)


@pytest.fixture(autouse=True)
def any_bytes_are_an_image(monkeypatch):
    """Only the choice of sketches looks into one."""
    monkeypatch.setattr("flashgram.render.examples.purpose_of", lambda image: PURPOSES["writing"])


@pytest.fixture
def project(tmp_path):
    return write_project(b"old", ["old", "Wörter"], UNO, tmp_path / "project").directory


@pytest.mark.parametrize("write", [write_project, write_library])
def test_the_same_model_gives_the_same_bytes_wherever_it_goes(tmp_path, write):
    first, second = (snapshot(write(b"image", ["a", "ß"], UNO, tmp_path / name).directory) for name in "ab")
    assert first == second
    assert (first["model.bin"], first["vocabulary.txt"]) == (b"image", "a\nß\n".encode())


def test_a_second_export_equals_a_first(project, tmp_path):
    assert kept(write_project(b"new", ["new"], MEGA, project)) == ()
    assert snapshot(project) == snapshot(write_project(b"new", ["new"], MEGA, tmp_path / "fresh").directory)


def test_edits_and_added_files_outlive_any_number_of_exports(project):
    append(project / "src/main.cpp", "// mine")
    append(project / "platformio.ini", "upload_port = COM7")
    (project / "src/extra.h").write_text("mine")
    before = snapshot(project)
    for image in (b"second", b"third"):
        assert kept(write_project(image, [], UNO, project)) == ("platformio.ini", "src/main.cpp")
    after = snapshot(project)
    assert all(after[name] == before[name] for name in ("src/main.cpp", "platformio.ini", "src/extra.h"))
    assert after["model.bin"] == b"third"


def from_an_older_release(directory, name, original, edited):
    manifest = directory / ".flashgram.json"
    fields = json.loads(manifest.read_text())
    fields["files"][name] = digest(original)
    manifest.write_text(json.dumps(fields))
    (directory / name).write_bytes(edited)


def test_an_edit_stays_in_a_kernel_file_that_has_not_changed(project):
    append(project / "lib/flashgram/fg_kernel.h", "// mine")
    written = write_project(b"new", [], UNO, project)
    assert (written.notes, written.warnings) == (["Kept your edited lib/flashgram/fg_kernel.h."], [])


@pytest.mark.parametrize(("write", "kernel"), [(write_project, "lib/flashgram"), (write_library, "src")])
@pytest.mark.parametrize("file", ["fg_kernel.h", "fg_since_removed.c"])
def test_an_edited_file_of_an_older_kernel_is_set_aside(tmp_path, write, kernel, file):
    name = f"{kernel}/{file}"
    expected = snapshot(write(b"new", [], UNO, tmp_path).directory)
    for spare, edit in ((f"{name}.edited", b"first edit"), (f"{name}.edited2", b"second edit")):
        from_an_older_release(tmp_path, name, b"older", edit)
        [warning] = write(b"new", [], UNO, tmp_path).warnings
        assert f"your edited {name} is from another version of the kernel, so it is now {spare}." in warning
        expected[spare] = edit
        assert snapshot(tmp_path) == expected


def test_an_edited_sketch_of_an_older_release_is_kept_and_called_outdated(project):
    from_an_older_release(project, "src/main.cpp", b"older", b"mine")
    [note] = write_project(b"new", [], UNO, project).notes
    assert note.startswith("Kept your edited src/main.cpp. There is a newer original")
    assert (project / "src/main.cpp").read_bytes() == b"mine"


def test_windows_line_ends_are_no_edit(project):
    configuration = project / "platformio.ini"
    configuration.write_bytes(configuration.read_bytes().replace(b"\n", b"\r\n"))
    assert kept(write_project(b"new", [], MEGA, project)) == ()
    assert "megaatmega2560" in configuration.read_text()


def test_exporting_again_repairs_damaged_and_missing_files(project):
    whole = snapshot(project)
    (project / "model.bin").write_bytes(b"damaged")
    append(project / "lib/flashgram/notes_model.h", "damaged")
    shutil.rmtree(project / "src")
    write_project(b"old", ["old", "Wörter"], UNO, project)
    assert snapshot(project) == whole


def test_an_edited_configuration_must_be_for_the_new_board(project):
    configuration = project / "platformio.ini"
    append(configuration, "; board = megaatmega2560\ncustom_board = megaatmega2560\n")
    with pytest.raises(FlashgramError, match="it is for another board"):
        check_destination(project, MEGA)
    configuration.write_text(configuration.read_text().replace("board = uno", "board=megaatmega2560 ; mine"))
    assert kept(write_project(b"new", [], MEGA, project)) == ("platformio.ini",)


def test_a_configuration_is_read_as_platformio_reads_it(project):
    shared = "[env]\nplatform: atmelavr@5\nbuild_flags =\n  " + "\n  ".join(MEGA.build_flags)
    (project / "platformio.ini").write_text(shared + "\n[env:big]\nboard = megaatmega2560\n")
    check_destination(project, MEGA)


@pytest.mark.parametrize(("old", "new"), [("leonardo", "uno"), ("uno", "pico")])
def test_the_boards_name_alone_does_not_make_a_configuration_fit(tmp_path, old, new):
    write_project(b"old", [], BOARDS[old], tmp_path)
    configuration = tmp_path / "platformio.ini"
    configuration.write_text(configuration.read_text().replace(f"= {BOARDS[old].platformio_id}", f"= {new}"))
    with pytest.raises(FlashgramError, match="it is for another board"):
        check_destination(tmp_path, BOARDS[new])


def test_a_sketch_that_replaced_the_console_stays_alone(project):
    (project / "src/main.cpp").rename(project / "src/mine.ino")
    write_project(b"new", [], UNO, project)
    assert [path.name for path in (project / "src").iterdir()] == ["mine.ino"]


def test_somebody_elses_folder_is_refused_untouched(tmp_path):
    (tmp_path / "platformio.ini").write_text("mine")
    with pytest.raises(FlashgramError, match="did not write"):
        write_project(b"new", [], UNO, tmp_path)
    assert snapshot(tmp_path) == {"platformio.ini": b"mine"}
    for directory in (tmp_path / "platformio.ini", tmp_path / "platformio.ini" / "below"):
        with pytest.raises(FlashgramError, match="is a file"):
            check_destination(directory, UNO)


def test_a_fresh_git_repository_keeps_its_ignore_file(tmp_path):
    (tmp_path / ".gitignore").write_text("mine")
    assert kept(write_project(b"new", [], UNO, tmp_path)) == (".gitignore",)
    assert (tmp_path / ".gitignore").read_text() == "mine"


def test_a_project_does_not_become_a_library(project):
    with pytest.raises(FlashgramError, match="holds an exported project"):
        write_library(b"new", [], UNO, project)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"origin": {"purpose": "typing", "filters": [], "settings_id": "../other"}}, "damaged"),
        ({"version": 99}, "Upgrade flashgram"),
        ({"files": 3}, "damaged"),
        ({"files": {"../other": ""}}, "damaged"),
    ],
)
def test_a_manifest_that_cannot_be_trusted_is_refused(project, change, message):
    manifest = project / ".flashgram.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | change))
    with pytest.raises(FlashgramError, match=message):
        check_destination(project, UNO)


@pytest.mark.parametrize(
    ("operation", "trouble", "raised"),
    [
        ("write_bytes", OSError(errno.ENOSPC, "No space left on device"), FlashgramError),
        ("replace", PermissionError(errno.EACCES, "Permission denied"), FlashgramError),
        ("replace", KeyboardInterrupt(), KeyboardInterrupt),
    ],
)
def test_trouble_at_any_step_leaves_the_old_export_whole(tmp_path, monkeypatch, operation, trouble, raised):
    write_library(b"old", [], UNO, tmp_path, "old")
    before = snapshot(tmp_path)
    real = getattr(Path, operation)
    with monkeypatch.context() as patch:
        patch.setattr(Path, operation, counted := create_autospec(real, side_effect=real))
        write_library(b"new", ["new"], MEGA, tmp_path, "new")
    write_library(b"old", [], UNO, tmp_path, "old")
    assert counted.call_count > 8
    for step in range(counted.call_count):
        calls = itertools.count(-step)

        def troubled(*arguments, calls=calls):
            if next(calls) == 0:
                raise trouble
            return real(*arguments)

        with monkeypatch.context() as patch, pytest.raises(raised):
            patch.setattr(Path, operation, troubled)
            write_library(b"new", ["new"], MEGA, tmp_path, "new")
        assert snapshot(tmp_path) == before


@pytest.mark.parametrize("write", [write_project, write_library])
def test_after_a_kill_at_any_step_nothing_old_passes_for_new(tmp_path, monkeypatch, write):
    """What lies on the disk after a step is what a kill there would leave."""
    folder, filtered, states = tmp_path / "out", Origin(filters=("--ban",)), []

    def export(directory, word, **options):
        write(word.encode(), [word], UNO, directory, listings={"phrases.txt": word.encode()}, **options)

    def observed(operation):
        def run(path, *arguments, **options):
            operation(path, *arguments, **options)
            states.append(shutil.copytree(folder, tmp_path / f"state{len(states)}"))

        return run

    export(folder, "secret")
    old = {name: contents for name, contents in snapshot(folder).items() if contents}
    with monkeypatch.context() as patch:
        for name in ("replace", "unlink"):
            patch.setattr(Path, name, observed(getattr(Path, name)))
        export(folder, "public", origin=filtered)
    new = {name: contents for name, contents in snapshot(folder).items() if contents}
    assert len(states) > 5
    for state in states:
        found = snapshot(state)
        stale = {name for name in new if old[name] == found.get(name) != new[name]}
        assert read_manifest(state).origin == filtered
        if stale:
            assert new["vocabulary.txt"] != found.get("vocabulary.txt")
            with pytest.raises(FlashgramError, match="cut short"):
                check_whole(state)
        export(state, "public", origin=filtered)
        check_whole(state)
        assert new.items() <= snapshot(state).items()


def test_a_listing_goes_with_its_model_even_if_it_was_edited(tmp_path):
    write_project(b"old", [], UNO, tmp_path, listings={"phrases.txt": b"old words\n"})
    append(tmp_path / "phrases.txt", "looked through")
    write_project(b"new", [], UNO, tmp_path)
    assert not (tmp_path / "phrases.txt").exists()


def test_a_renamed_library_leaves_nothing_of_the_old_model(tmp_path):
    write_library(b"old", [], UNO, tmp_path / "renamed", "diary")
    append(tmp_path / "renamed/src/diary_model.h", "// edited")
    write_library(b"new", [], UNO, tmp_path / "renamed", "poems")
    assert snapshot(tmp_path / "renamed") == snapshot(
        write_library(b"new", [], UNO, tmp_path / "new", "poems").directory
    )


def test_a_renamed_library_does_not_take_a_file_of_the_users(tmp_path):
    write_library(b"old", [], UNO, tmp_path)
    (tmp_path / "src/poems_model.h").write_text("mine")
    with pytest.raises(FlashgramError, match=r"did not write .*poems_model\.h"):
        write_library(b"new", [], UNO, tmp_path, "poems")


@pytest.mark.parametrize("name", ["", "2nd", "my-notes", "größe", "a\n", "../a", "_a", "fg", "a" * 41])
def test_a_name_must_suit_c(tmp_path, name):
    with pytest.raises(FlashgramError, match="cannot name a model"):
        flashgram.export("ready:en-small-1", tmp_path, library=True, name=name)


def test_the_zip_holds_one_folder_with_the_library(tmp_path):
    with zipfile.ZipFile(write_library(b"image", [], UNO, tmp_path, "poems").archive) as archive:
        contents = {name: archive.read(name) for name in archive.namelist()}
    assert contents == {
        f"poems_model/{name}": data
        for name, data in snapshot(tmp_path).items()
        if data and name not in ("model.bin", "vocabulary.txt", ".flashgram.json", "poems_model.zip")
    }
    assert b"poems_model()" in contents["poems_model/examples/WritingConsole/WritingConsole.ino"]


def test_a_kept_configuration_that_lacks_a_flag_or_cannot_be_read_gets_a_warning(project):
    configuration = project / "platformio.ini"
    configuration.write_text(configuration.read_text().replace(UNO.build_flags[0], ""))
    [warning] = write_project(b"new", [], UNO, project).warnings
    assert warning.endswith(f"platformio.ini lacks. Add {UNO.build_flags[0]}")
    configuration.write_text("no section")
    [warning] = write_project(b"new", [], UNO, project).warnings
    assert "cannot read" in warning
