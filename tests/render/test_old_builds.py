import pytest

import flashgram
from flashgram.disk import console_folder
from flashgram.exporting.module import module
from flashgram.exporting.page import page
from vaults import write_files

BUILDS = [
    ".pio/build/uno/firmware.hex",
    ".pio/build_cache/0F/0f3a",
    "my-builds/project.checksum",
    "my-builds/uno/notes_model.c.o",
    "examples/Console/Console.ino.standard.hex",
    "examples/Console/build/arduino.avr.uno/Console.ino.with_bootloader.bin",
    "demo/.pio/libdeps/uno/notes_model/src/fg_kernel.h",
    ".flashgram-0a1b2c3d/7.old",
]
OTHERS = [".pio/libdeps/uno/Servo/src/Servo.h", "data/font.bin", "project.checksum", "mine.ino", "mine.ino.bak"]


@pytest.fixture
def export(tmp_path):
    def run(word):
        write_files(tmp_path, {"a.md": f"The {word} is here. " * 4})
        return flashgram.export(tmp_path / "a.md", tmp_path / "out", library=True)

    return run


def test_builds_go_and_all_else_stays(export, tmp_path):
    folder = export("okapi").directory
    write_files(folder, dict.fromkeys(BUILDS + OTHERS, "old"))
    write_files(console_folder(folder), {"model.bin": "old"})
    outside = write_files(tmp_path / "outside", {"project.checksum": "", "a.ino.hex": ""})
    (folder / "link").symlink_to(outside)
    assert export("tapir").warnings == []
    assert [name for name in BUILDS + OTHERS if (folder / name).exists()] == OTHERS
    assert not console_folder(folder).exists()
    assert len(list(outside.iterdir())) == 2


@pytest.mark.parametrize(("write", "name"), [(page, "index.html"), (module, "model.mjs")])
def test_a_page_or_module_of_the_old_model_goes(export, write, name):
    folder = export("okapi").directory
    write(folder, folder / name)
    assert export("okapi").warnings == []
    [warning] = export("tapir").warnings
    assert f"flashgram {write.__name__}" in warning and not (folder / name).exists()


@pytest.mark.parametrize(("write", "name"), [(page, "index.html"), (module, "model.mjs")])
def test_a_page_or_module_of_a_format_1_model_goes(released, write, name):
    folder = released / "project"
    write(folder, folder / name)
    write_files(released, {"a.md": "The tapir is here. " * 4})
    flashgram.export(released / "a.md", folder)
    assert not (folder / name).exists()


def test_a_page_of_another_model_stays(export):
    other = page("ready:en-small-1", export("okapi").directory / "other.html")
    assert export("tapir").warnings == [] and other.exists()


@pytest.mark.parametrize("name", ["saved.hex", "saved.uf2", "saved.bin"])
def test_firmware_that_the_user_saved_is_named(export, name):
    old = export("okapi")
    saved = old.directory / name
    saved.write_bytes(bytes(250) + old.model.image)
    assert export("okapi").warnings == []
    [warning] = export("tapir").warnings
    assert f"{saved} may hold the old model" in warning and saved.exists()


def test_a_build_that_cannot_be_deleted_is_named(export, monkeypatch):
    def refuse(folder):
        raise PermissionError(13, "in use")

    write_files(export("okapi").directory, {BUILDS[0]: "old"})
    monkeypatch.setattr("flashgram.exporting.folder.remove_folder", refuse)
    [warning] = export("tapir").warnings
    assert "cannot delete the old build" in warning
