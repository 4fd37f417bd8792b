"""The record, inside an export, of what it is and which files flashgram wrote.

It is shared along with the folder, so it holds nothing private.
"""

import hashlib
import json
import re
from dataclasses import asdict, dataclass
from enum import Enum
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import Any

from flashgram.boards import Board, find_board
from flashgram.disk import MANIFEST_FILE
from flashgram.image.layout import IMAGE_FILE, PurposeName
from flashgram.reporting import FlashgramError

MANIFEST_VERSION = 3
_LONGEST_PHRASE_OF_VERSION_2 = 6
VOCABULARY_FILE = "vocabulary.txt"
LISTINGS = (VOCABULARY_FILE, "phrases.txt", "answers.txt")
"""What a model holds, for the user to look through."""


class ExportKind(str, Enum):
    PROJECT = "project"
    LIBRARY = "library"


@dataclass(frozen=True)
class Origin:
    """How the model was made."""

    purpose: PurposeName = PurposeName.TYPING
    filters: tuple[str, ...] = ()
    """What left text out, such as "--ban". Not the values, which are private."""
    settings_id: str | None = None
    """Finds those values, and the other settings, in the data folder of the user who exported."""
    replaced: str | None = None
    """Names the last model for messages that was replaced in this folder; "" if none was. Older releases do not say."""
    longest_phrase: int | None = None
    """It protects the notes but is no secret, so it stands here, where every computer finds it."""


NO_ORIGIN = Origin()


@dataclass(frozen=True)
class Manifest:
    kind: ExportKind
    board: str
    """A name from the table, or PLATFORM:ID."""
    files: dict[str, str]
    """Each file's digest as it was written."""
    origin: Origin = NO_ORIGIN

    def target(self) -> Board:
        return find_board(self.board, budget=0)

    def model_name(self) -> str | None:
        """The NAME of NAME_model.h."""
        headers = (PurePosixPath(name).name for name in self.files if name.endswith("_model.h"))
        return next((header.removesuffix("_model.h") for header in headers), None)

    def encode(self) -> bytes:
        return (json.dumps({"version": MANIFEST_VERSION, **asdict(self)}, indent=2) + "\n").encode()


def digest(contents: bytes) -> str:
    """Ignores line ends, which git changes on Windows although nobody has edited the file."""
    return hashlib.sha256(contents.replace(b"\r\n", b"\n")).hexdigest()


def read_manifest(directory: Path) -> Manifest | None:
    path = directory / MANIFEST_FILE
    if not path.is_file():
        return None
    try:
        fields = json.loads(path.read_bytes())
        if fields["version"] > MANIFEST_VERSION:
            raise FlashgramError(
                f"{directory} is from a newer flashgram. Upgrade flashgram, or export into a new folder."
            )
        origin = _origin(fields, directory)
        manifest = Manifest(ExportKind(fields["kind"]), str(fields["board"]), dict(fields["files"]), origin)
        if any(map(_leaves_folder, manifest.files)):
            raise ValueError("a path leaves the folder")
    except (ValueError, KeyError, TypeError) as error:
        raise FlashgramError(f"{path} is damaged. Export into a new folder.") from error
    return manifest


def check_whole(directory: Path) -> None:
    """Refuse an export whose model is not the one that its manifest records, as after a kill half-way."""
    manifest = read_manifest(directory)
    for name, recorded in manifest.files.items() if manifest else ():
        path = directory / name
        is_built_from = name.endswith("_model.h") or (name == IMAGE_FILE and path.exists())
        if is_built_from and not (path.is_file() and digest(path.read_bytes()) == recorded):
            raise FlashgramError(
                f"{path} is not as the last export meant to write it: that was cut short, or the file was changed. "
                f"Export into {directory} again."
            )


def _origin(fields: dict[str, Any], directory: Path) -> Origin:
    if fields["version"] == 1:  # it had one kind of fit, and remembered no settings
        return Origin(PurposeName.TYPING, tuple(map(str, fields["filters"])))
    origin = fields["origin"]
    if origin["settings_id"] is not None and not re.fullmatch("[0-9a-f]+", origin["settings_id"]):
        raise ValueError("the id becomes a file's name")
    longest = origin.get("longest_phrase") and int(origin["longest_phrase"])
    if fields["version"] == 2 and (listing := directory / "phrases.txt").is_file():  # only this tells of the limit
        words = max((len(phrase.split()) for phrase in listing.read_bytes().splitlines()), default=1)
        longest = words if words < _LONGEST_PHRASE_OF_VERSION_2 else None
    purpose, filters = PurposeName(origin["purpose"]), tuple(map(str, origin["filters"]))
    return Origin(purpose, filters, origin["settings_id"], origin.get("replaced"), longest)


def _leaves_folder(name: str) -> bool:
    return any(path.anchor or ".." in path.parts for path in (PurePosixPath(name), PureWindowsPath(name)))
