"""The models for messages that exports have replaced. A packet opens only with the model that packed it.

Each is kept in a folder of the user's data folder, which is named by a digest of its bytes. The folder of the model
that replaced it gets an empty file that names it. So every copy of an export finds the models that came before it.
"""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from flashgram.disk import data_folder, digest_of, write_private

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


def is_whole(kept: Path) -> bool:
    with suppress(OSError):
        return _folder(kept.read_bytes()) == kept.parent
    return False


def _folder(image: bytes) -> Path:
    return data_folder() / f"model-{digest_of(image, 16)}"
