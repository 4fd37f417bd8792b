"""The models for messages that exports have replaced. A packet opens only with the model that packed it.

Each has a folder in the user's data folder, named by a digest of its bytes. There it is kept once it is replaced, and
there an empty file for each of its predecessors says what it replaced itself. So the history follows the bytes, into
every copy of an export.
"""

import hashlib
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from flashgram.disk.folders import data_folder, write_private

_IMAGE = "model.bin"
_REPLACED = "replaced-"


def keep(image: bytes, companions: Mapping[str, bytes]) -> Path:
    """Returns where the model now lies, beside its `companions`, such as its credits."""
    for name, contents in {**companions, _IMAGE: image}.items():
        write_private(_folder(image) / name, contents)
    return _folder(image) / _IMAGE


def note_succession(old: bytes, new: bytes) -> None:
    """A model that was not kept may still be a link in the history of others."""
    if _folder(old).is_dir():
        write_private(_folder(new) / f"{_REPLACED}{_folder(old).name}", b"")


def earlier_models(image: bytes) -> list[Path]:
    """The files of the models that were replaced on the way to this one, the last first."""
    folders = [_folder(image)]
    for folder in folders:  # it grows meanwhile
        marks = sorted(folder.glob(f"{_REPLACED}*"), key=lambda mark: mark.stat().st_mtime, reverse=True)
        predecessors = (folder.with_name(mark.name.removeprefix(_REPLACED)) for mark in marks)
        folders += [predecessor for predecessor in predecessors if predecessor not in folders]
    return [folder / _IMAGE for folder in folders[1:] if (folder / _IMAGE).is_file()]


def read_kept(path: Path) -> bytes | None:
    """None if the file was damaged since it was kept."""
    with suppress(OSError):
        if _folder(image := path.read_bytes()) == path.parent:
            return image
    return None


def _folder(image: bytes) -> Path:
    return data_folder() / f"model-{hashlib.sha256(image).hexdigest()[:16]}"
