"""The model file: a NumPy .npz archive of a JSON description and each order's table. Nothing in it is pickled."""

import json
import zipfile
from pathlib import Path
from typing import IO, Any

import numpy as np

from flashgram.lab.counts import NgramCounts, NgramTable
from flashgram.lab.full_model import FullModel
from flashgram.lab.options import Smoothing
from flashgram.lab.smoothing import Smoother
from flashgram.measures.learned import Hashes
from flashgram.reporting import FlashgramError
from flashgram.text.tokenizer import Splitting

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
        "smoother": {name: getattr(model.smoother, name) for name in ("smoothing", "order", "discounts", "k")},
        "words": model.vocabulary,
        "spellings": model.spellings,
    }
    arrays: dict[str, Any] = {_DESCRIPTION: np.frombuffer(json.dumps(description).encode(), np.uint8)}
    for order, table in model.counts.tables.items():
        arrays |= {f"{name}_{order}": array for name, array in table._asdict().items()}
    arrays |= hashes
    np.savez(file, **arrays)


def load_model(path: Path) -> FullModel:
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
    words, settings = description["words"], description["smoother"]
    orders = range(1, max(settings["order"], 1) + 1)
    tables = {order: NgramTable(*(archive[f"{name}_{order}"] for name in NgramTable._fields)) for order in orders}
    if not len(words) == len(description["spellings"]) == len(tables[1].keys):
        raise ValueError("the vocabulary does not match the tables")
    settings |= {"smoothing": Smoothing(settings["smoothing"]), "discounts": tuple(map(tuple, settings["discounts"]))}
    smoother = Smoother(NgramCounts(len(words), tables), **settings)
    return FullModel(words, description["spellings"], Splitting(description["splitting"]), smoother)
