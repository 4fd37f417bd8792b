"""A second export is quicker and no different: the cache lets nothing in, and keeps nothing that was left out."""

import shutil
import subprocess
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest

import flashgram
from flashgram.disk import caching
from flashgram.text.sources import formats
from sketches import FLASHGRAM
from vaults import write_files

NOTES = {
    "okapi.md": "The okapi is here, as it was before. " * 4,
    "tapir.md": "A tapir sleeps all day in some tall grass. " * 4,
    "lemur.md": "Every lemur likes to climb up that tree. " * 4,
}


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("FLASHGRAM_CACHE", str(tmp_path / "cache"))
    monkeypatch.chdir(tmp_path)
    write_files(tmp_path / "vault", NOTES)
    return write_files(tmp_path, {"ban.txt": "okapi"})


def stored():
    return list(Path("cache/last-export").iterdir())


@pytest.mark.parametrize("purpose", ["writing", "typing", "messages"])
def test_a_smaller_budget_parses_nothing_and_gives_the_bytes_of_a_first_export(monkeypatch, purpose):
    options = {"purpose": purpose, "exclude": "lemur.md", "ban": "ban.txt"}
    flashgram.export("vault", "out", budget=3000, **options)
    with monkeypatch.context() as patch:
        patch.delattr(formats, "prose_of")
        again = flashgram.export(None, "out", budget=2000)
    shutil.rmtree("cache")
    assert again.model.image == flashgram.export("vault", "first", budget=2000, **options).model.image


@pytest.mark.parametrize(
    ("files", "options"),
    [
        ({}, {"exclude": "okapi.md"}),
        ({}, {"ban": "ban.txt"}),
        ({"okapi.md": NOTES["okapi.md"].replace("okapi", "gecko")}, {}),
        ({"okapi.md": "---\nprivate: true\n---\n" + NOTES["okapi.md"]}, {}),
        ({".obsidian/app.json": '{"userIgnoreFilters": ["okapi"]}'}, {}),
    ],
)
def test_what_is_left_out_since_is_gone_from_the_model_and_the_cache(files, options):
    def is_cached():
        """As a pickled word, after its length."""
        return any(b"\x05okapi" in path.read_bytes() for path in stored())

    assert "okapi" in flashgram.export("vault", "out").model.words and is_cached()
    write_files(Path("vault"), files)
    assert "okapi" not in flashgram.export("vault", "out", **options).model.words and not is_cached()


@pytest.mark.parametrize("source", ["ready:en-small-1", "vault", "gone"])
def test_an_export_that_reads_no_text_leaves_none_in_the_cache(source):
    flashgram.export("vault", "out")
    for note in Path("vault").iterdir():
        note.unlink()
    with suppress(flashgram.FlashgramError):
        flashgram.export(source, "other", board="mega")
    assert not any(b"okapi" in path.read_bytes() for path in stored())


def test_it_is_the_owners_alone_and_damage_costs_only_time():
    first = flashgram.export("vault", "out").model.image
    assert [path for path in (*stored(), Path("cache/last-export")) if path.stat().st_mode & 0o077] == []
    for path in stored():
        path.write_bytes(path.read_bytes().replace(b"okapi", b"gecko"))
    assert flashgram.export("vault", "out").model.image == first


def test_a_note_that_is_edited_while_it_is_read_is_not_cached_as_it_was():
    def edit(*_):
        Path("vault/tapir.md").write_text("Now a gecko is on the wall. " * 4)

    flashgram.export("vault", "out", progress=edit)
    write_files(Path("vault"), NOTES)
    assert "gecko" not in flashgram.export("vault", "out").model.words


def test_another_process_finds_the_same_entries(monkeypatch):
    """Sets have another order there, and that must not reach a key."""
    write_files(Path("vault"), {"mine.md": "---\nprivate: true\naliases: [ant, bee, cod, doe, eel]\n---\n"})
    entries = []
    for seed in "12":
        monkeypatch.setenv("PYTHONHASHSEED", seed)
        subprocess.run([FLASHGRAM, "export", "vault", "-o", "out"], check=True, capture_output=True)
        entries.append(set(stored()))
    assert entries[0] == entries[1] != set()


def test_its_size_is_bounded(monkeypatch):
    monkeypatch.setattr(caching, "MOST_BYTES", 2500)
    with caching.caching():
        assert [len(caching.cached(bytes, size)) for size in (1000, 1001, 1002)] == [1000, 1001, 1002]
    assert len(stored()) == 2


def test_equal_arguments_share_an_entry_and_others_do_not():
    numbers = np.arange(4)
    with caching.caching():
        for argument in (numbers, np.repeat(numbers, 2)[::2], numbers[::-1], {0, 8}, {8, 0}, {8}):
            assert caching.cached(len, argument) == len(argument)
    assert len(stored()) == 4
