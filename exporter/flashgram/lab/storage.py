"""The model file: a NumPy .npz archive of a JSON description and each order's table. Nothing in it is pickled."""

import json
import os
import zipfile
from dataclasses import asdict, fields
from pathlib import Path
from typing import IO, Any

import numpy as np

from flashgram.errors import FlashgramError
from flashgram.lab.counts import NgramCounts, NgramTable
from flashgram.lab.full_model import FullModel
from flashgram.lab.options import Smoothing
from flashgram.lab.smoothing import Smoother
from flashgram.measures.learned import Hashes
from flashgram.text.corpus.corpus import FIRST_WORD
from flashgram.text.corpus.tokenizer import Splitting

FORMAT_VERSION = 1
_DESCRIPTION = "flashgram_model"
_FIRST_NAME_AT = 30  # where a zip file has its first member's name, even if the rest is damaged


def is_model_file(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        head = file.read(_FIRST_NAME_AT + len(_DESCRIPTION))
    return head.startswith(b"PK") and head[_FIRST_NAME_AT:] == _DESCRIPTION.encode()


def write_model(model: FullModel, file: IO[bytes], **hashes: Hashes) -> None:
    """The named arrays of `hashes` tell an export and `eval` more about the text."""
    description = {
        "version": FORMAT_VERSION,
        "splitting": model.splitting,
        "smoother": asdict(model.smoother),
        "words": model.vocabulary,
        "spellings": model.spellings,
    }
    arrays: dict[str, Any] = {_DESCRIPTION: np.frombuffer(json.dumps(description).encode(), np.uint8)}
    for order, table in enumerate(model.counts.tables[: max(model.order, 1)], 1):
        arrays |= {f"{field.name}_{order}": getattr(table, field.name) for field in fields(NgramTable)}
    arrays |= hashes
    np.savez(file, **arrays)


def load_model(path: str | os.PathLike[str]) -> FullModel:
    path = Path(path)
    if not is_model_file(path):
        cause = "is not a flashgram model" if path.exists() else "does not exist"
        raise FlashgramError(f"{path} {cause}. Name a model first: one from `flashgram train` or `flashgram export`.")
    with path.open("rb") as file:
        try:
            return _read(np.load(file, allow_pickle=False), path)
        except (zipfile.BadZipFile, EOFError, KeyError, OSError, RuntimeError, TypeError, ValueError) as error:
            raise FlashgramError(f"{path} is damaged. Copy it again, or run `flashgram train` again.") from error


def read_hashes(path: Path, name: str) -> Hashes | None:
    """From a file that `load_model` has accepted. None if it was written without them."""
    with np.load(path, allow_pickle=False) as archive:
        return np.asarray(archive[name], np.uint64) if name in archive else None


def _read(archive: Any, path: Path) -> FullModel:
    if archive.zip.testzip():  # first, since numpy would trust the sizes in a damaged header
        raise ValueError("wrong checksum")
    description = json.loads(archive[_DESCRIPTION].tobytes())
    if description["version"] != FORMAT_VERSION:
        raise FlashgramError(
            f"{path} has model format {description['version']}, and this flashgram reads {FORMAT_VERSION}. "
            "Upgrade flashgram, or run `flashgram train` again."
        )
    settings = description["smoother"]
    discounts = tuple((float(one), float(two), float(more)) for one, two, more in settings["discounts"])
    smoother = Smoother(Smoothing(settings["smoothing"]), int(settings["order"]), discounts, float(settings["k"]))
    orders = range(1, max(smoother.order, 1) + 1)
    counts = NgramCounts(
        [NgramTable(*(archive[f"{field.name}_{order}"] for field in fields(NgramTable))) for order in orders]
    )
    words, spellings = description["words"], description["spellings"]
    if not FIRST_WORD <= len(words) == len(spellings) == counts.size:
        raise ValueError("the vocabulary does not match the tables")
    return FullModel(words, spellings, Splitting(description["splitting"]), counts, smoother)
