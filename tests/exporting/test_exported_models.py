"""A model that exists already is exported with its very bytes, and one that is replaced is never lost."""

import shutil
import zipfile
from pathlib import Path

import pytest

import flashgram
from flashgram import FlashgramError
from flashgram.disk.replaced_models import earlier_models
from flashgram.ready import ready_model
from vaults import write_files

SMALL = ready_model("ready:en-small-1")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("FLASHGRAM_DATA", str(tmp_path / "data"))
    monkeypatch.chdir(tmp_path)
    return write_files(tmp_path, {f"{word}.txt": f"The {word} is here.\n" * 9 for word in ("cat", "dog", "owl")})


def fitted(word, output="out", **options):
    return flashgram.export(f"{word}.txt", output, **{"purpose": "typing"} | options)


@pytest.mark.parametrize("named", [str(SMALL), "renamed.dat", "first", "first/model.bin"])
def test_a_ready_made_model_keeps_its_bytes_and_credits_however_it_is_named(named):
    Path("renamed.dat").write_bytes(SMALL.image)
    flashgram.export(str(SMALL), "first", board="mega")
    assert flashgram.load(named).image == SMALL.image
    with zipfile.ZipFile(flashgram.export(named, "out", library=True).archive) as archive:
        assert archive.read("notes_model/CREDITS.txt").decode().splitlines() == SMALL.credits
    assert Path("out/model.bin").read_bytes() == flashgram.export(None, "out").model.image == SMALL.image


def test_a_released_model_moves_to_another_board(second_release):
    for stored in second_release.rglob("model.bin"):
        exported = flashgram.export(stored, Path("out", stored.parent.name), board="mega")
        assert (exported.directory / "model.bin").read_bytes() == stored.read_bytes()
        assert exported.settings.purpose == flashgram.load(stored).purpose
    assert Path("out").exists()


def test_a_board_outside_the_table_needs_no_budget_for_it():
    assert flashgram.export(str(SMALL), "out", board="atmelavr:ATmega1284P").budget == len(SMALL.image)


@pytest.mark.parametrize(
    ("sources", "options", "message"),
    [
        ("ready:en-tiny", {}, "Choose one of ready:en-small-1"),
        ([str(SMALL), "ready:world-1"], {}, "only one ready-made model"),
        (str(SMALL), {"rare_words": True}, "Leave out --rare-words"),
        (str(SMALL), {"purpose": "writing"}, "--for typing or --for messages"),
        ("ready:en-large-1", {}, "add --for typing or --for messages for a smaller model"),
        (str(SMALL), {"board": "attiny85", "library": True}, "larger --board"),
    ],
)
def test_what_cannot_be_done_with_it_is_refused(sources, options, message):
    with pytest.raises(FlashgramError, match=message):
        flashgram.export(sources, "out", **options)
    assert not Path("out").exists()


def test_it_does_not_get_past_a_remembered_filter(home):
    write_files(home, {"ban.txt": "cat"})
    unfiltered = fitted("cat").model.image
    kept = shutil.copy("out/model.bin", "kept.bin")
    fitted("cat", ban="ban.txt")
    with pytest.raises(FlashgramError, match="may hold what that left out"):
        flashgram.export(kept, "out")
    flashgram.export("out/model.bin", "out", board="mega")
    flashgram.export(str(SMALL), "out")
    assert "cat" not in fitted("cat").model.words
    assert flashgram.export(kept, "out", forget=True).model.image == unfiltered


def test_replaced_models_are_kept_for_their_packets(home):
    first = flashgram.export(str(SMALL), "out").model
    packet = first.pack("see you at five")
    second = fitted("dog", purpose="messages", budget=2000)
    assert "Flash all of your boards again" in second.warnings[0]
    assert flashgram.export(None, "out").warnings == []
    assert len(fitted("owl").warnings) == 1
    assert fitted("cat").warnings == []
    shutil.move("out", "moved")
    dog, small = earlier_models(Path("moved/model.bin").read_bytes())  # the model for typing is not kept
    assert dog.read_bytes() == second.model.image and flashgram.load(small).unpack(packet) == b"see you at five"
    assert [path for path in (home / "data").rglob("*") if path.stat().st_mode & 0o077] == []
    assert earlier_models(flashgram.export(dog, "moved").model.image) == [small]


def test_the_credits_beside_a_model_go_with_it(monkeypatch):
    monkeypatch.setattr("flashgram.text.sources.wordlist._from_wordfreq", lambda source: {"ok": 0.02, "thanks": 0.01})
    flashgram.export("wordfreq:en", "out", budget=1000)
    flashgram.export("out/model.bin", "again")
    assert "CC BY-SA" in Path("again/CREDITS.txt").read_text()


def test_a_model_that_cannot_be_kept_is_not_replaced():
    Path("data").touch()
    flashgram.export(str(SMALL), "out")
    with pytest.raises(FlashgramError, match="cannot keep the old model"):
        fitted("cat")
    assert Path("out/model.bin").read_bytes() == SMALL.image
