"""The record, inside an export, of what it is and which files flashgram wrote."""

import hashlib
import json
from dataclasses import asdict, dataclass
from enum import Enum
from pathlib import Path, PurePosixPath, PureWindowsPath

from flashgram.boards import Board, find_board
from flashgram.errors import FlashgramError
from flashgram.files import MANIFEST_FILE

MANIFEST_VERSION = 1


class Kind(str, Enum):
    PROJECT = "project"
    LIBRARY = "library"


@dataclass(frozen=True)
class Manifest:
    kind: Kind
    board: str
    """A name from the table, or PLATFORM:ID."""
    files: dict[str, str]
    """Each file's digest as it was written."""
    filters: tuple[str, ...] = ()
    """The options that left text out. Not their values, which may be private."""

    def target(self) -> Board:
        return find_board(self.board, budget=0)

    def encode(self) -> bytes:
        return (json.dumps({"version": MANIFEST_VERSION, **asdict(self)}, indent=2) + "\n").encode()


def digest(contents: bytes) -> str:
    """Blind to line ends, which git changes on Windows without anybody's editing."""
    return hashlib.sha256(contents.replace(b"\r\n", b"\n")).hexdigest()


def read_manifest(directory: Path) -> Manifest | None:
    path = directory / MANIFEST_FILE
    if not path.is_file():
        return None
    try:
        fields = json.loads(path.read_bytes())
        if fields["version"] != MANIFEST_VERSION:
            raise FlashgramError(f"{directory} is from another version of flashgram. Export into a new folder.")
        manifest = Manifest(Kind(fields["kind"]), str(fields["board"]), dict(fields["files"]), tuple(fields["filters"]))
        if any(map(_leaves_folder, manifest.files)):
            raise ValueError("a path leaves the folder")
    except (ValueError, KeyError, TypeError) as error:
        raise FlashgramError(f"{path} is damaged. Export into a new folder.") from error
    return manifest


def _leaves_folder(name: str) -> bool:
    return any(path.anchor or ".." in path.parts for path in (PurePosixPath(name), PureWindowsPath(name)))
