import zipfile
from pathlib import Path

import pytest

import flashgram
from flashgram import FlashgramError
from flashgram.render.manifest import read_manifest
from sketches import build
from vaults import write_files

CATS, DOGS = "The cat sleeps here.\n" * 90, "The dog barks there.\n" * 10


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return write_files(tmp_path, {"cats.txt": CATS, "dogs.txt": DOGS})


@pytest.mark.parametrize(
    "saved",
    [
        "Zoë\nDL1ABC\nMcKay\n".encode(),
        "Zoë\r\n\r\nDL1ABC \r\nMcKay".encode("utf-8-sig"),
        "Zoë\r\nDL1ABC\r\nMcKay\r\n".encode("utf-16"),
        "# Friends\n- Zoe\u0308\n- DL1ABC  # the club\n- McKay\n".encode(),
        '"Zoë",DL1ABC;McKay\n'.encode(),
    ],
)
def test_kept_words_are_spelled_as_given(saved):
    Path("names.txt").write_bytes(saved)
    flashgram.export("cats.txt", "out", keep="names.txt", purpose="typing")
    words = set(Path("out/vocabulary.txt").read_text("utf-8").split())
    assert words - {"the", "The", "cat", "sleeps", "here", "."} == {"Zoë", "DL1ABC", "McKay"}


def test_a_word_cannot_be_both_kept_and_banned(folder):
    write_files(folder, {"ban.txt": "cat", "names.txt": "Zoë\nCat"})
    flashgram.export("cats.txt", "out", ban="ban.txt")
    with pytest.raises(FlashgramError, match="'Cat' is both kept and banned"):
        flashgram.export(None, "out", keep="names.txt")


@pytest.mark.parametrize("weights", [(30, 70), "30,70", "30%, 70%", "0.3:0.7"])
def test_weights_mix_the_sources_by_share(weights):
    model = flashgram.export(["cats.txt", "dogs.txt"], "out", weights=weights, purpose="typing").model
    cat, dog = (model.probability(word, ["the"]) for word in ("cat", "dog"))
    assert dog / (cat + dog) == pytest.approx(0.7, abs=0.05)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"weights": "70,30"}, "one share for each source"),
        ({"weights": "most"}, "takes numbers"),
        ({"weights": "-1"}, "above 0"),
        ({"keep": "missing.txt"}, "--keep list missing.txt cannot be read"),
        ({"purpose": "singing"}, "Choose from typing, writing"),
    ],
)
def test_a_bad_option_is_named(options, message):
    with pytest.raises(FlashgramError, match=message):
        flashgram.export("cats.txt", "out", **options)


def test_a_word_list_is_for_typing_and_its_licence_travels_along(monkeypatch):
    monkeypatch.setattr("flashgram.text.sources.wordlist._from_wordfreq", lambda source: {"ok": 0.02, "thanks": 0.01})
    assert flashgram.export("wordfreq:en", "project", budget=1000).model.purpose == "typing"
    exported = flashgram.export(["wordfreq:en", "cats.txt"], "out", library=True, budget=1000)
    assert {"thanks", "cat"} <= set(exported.model.words) and "CC BY-SA" in " ".join(exported.notes)
    with zipfile.ZipFile(exported.archive) as archive:
        assert archive.read("notes_model/CREDITS.txt") == Path("project/CREDITS.txt").read_bytes()
    flashgram.export("cats.txt", "out")
    assert not Path("out/CREDITS.txt").exists()


def test_the_summary_counts_what_was_left_out(folder):
    long = "ж" * 60
    write_files(folder, {"a.txt": CATS * 20 + f"The okapi sleeps.\nThe {long} sleeps.\nThe {long} sleeps here.\n"})
    exported = flashgram.export("a.txt", "out", purpose="typing")
    assert (exported.summary.left_out.seen_once, exported.summary.left_out.too_long) == (1, [long])
    assert "okapi" not in exported.model.words
    assert flashgram.export(None, "out", rare_words=True).summary.left_out.seen_once == 0


@pytest.mark.parametrize(
    ("kind", "sketch", "kernel"),
    [("project", "src/main.cpp", "lib/flashgram"), ("library", "examples/Console/Console.ino", "src")],
)
def test_a_released_export_is_brought_up_to_date(released, kind, sketch, kernel):
    old = released / kind
    edits = {name: (old / name).read_bytes() + b"// mine\n" for name in (sketch, f"{kernel}/fg_sampling.c")}
    for name, contents in edits.items():
        (old / name).write_bytes(contents)
    exported = flashgram.export("cats.txt", old)
    assert exported.model.purpose == "typing"
    assert (old / sketch).read_bytes() == edits[sketch]
    assert (old / kernel / "fg_sampling.c.edited").read_bytes() == edits[f"{kernel}/fg_sampling.c"]
    assert "fg_sampling.c.edited" in exported.warnings[0]

    flashgram.export("cats.txt", "new", library=kind == "library", purpose="typing")
    names = {path.relative_to(old).as_posix() for path in old.rglob("*") if path.is_file()}
    fresh = read_manifest(Path("new")).files
    assert names - set(fresh) - {sketch} == {".flashgram.json", f"{kernel}/fg_sampling.c.edited"}
    assert all((old / name).read_bytes() == Path("new", name).read_bytes() for name in fresh if name != sketch)
    if kind == "project":
        assert build(old).firmware.hex.exists()


def test_an_edited_configuration_is_told_the_flags_that_it_lacks(released):
    configuration = released / "project" / "platformio.ini"
    configuration.write_text(configuration.read_text().replace("-mrelax ", ""))
    [warning] = flashgram.export("cats.txt", released / "project").warnings
    assert "lacks. Add -mrelax" in warning and "-mcall-prologues" not in warning


def test_a_released_trained_model_is_exported(released):
    assert "voltage" in flashgram.export(released / "trained.model", "out", budget=2000, purpose="typing").model.words
