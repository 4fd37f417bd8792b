"""An export's settings, and the private file in which they wait for the next export into the same folder.

The folder itself gets only the file's id, a salted digest of its contents. So a file never changes: a folder that is
moved, copied or cloned finds its settings, and what is done to one copy leaves the others alone.
"""

import hashlib
import json
import secrets
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from pathlib import Path

from flashgram.disk.folders import data_folder, write_private
from flashgram.errors import FlashgramError
from flashgram.exporting.filters import Filters
from flashgram.exporting.render.sources import DEFAULT_NAME
from flashgram.image.purpose import PurposeName

SETTINGS_VERSION = 3
"""Version 2 lacks the fingerprints of excluded folders. Version 1 lacks all fingerprints, and the longest phrase."""


@dataclass(frozen=True)
class Settings:
    """The fields are named after the parameters of `flashgram.export`. A new one needs a default."""

    sources: list[str] = field(default_factory=list)
    """Text that a program handed over stands here as standard input does: neither can be read again."""
    board: str = "uno"
    purpose: PurposeName = PurposeName.WRITING
    library: bool = False
    name: str = DEFAULT_NAME
    budget: int | None = None
    order: int | None = None
    top_k: int | None = None
    longest_phrase: int | None = None
    vocab: int | None = None
    classes: int | None = None
    keep: list[str] = field(default_factory=list)
    weights: list[float] = field(default_factory=list)
    rare_words: bool = False
    tokenized: bool = False
    include_private: bool = False
    encoding: str = "utf-8"
    split: str = "train"
    filters: Filters = field(default_factory=Filters)


def option_names(fields: Iterable[str]) -> str:
    return ", ".join(f"--{name.replace('_', '-')}" for name in fields)


def save_settings(settings: Settings) -> str:
    """Returns the id."""
    record = {"version": SETTINGS_VERSION, "salt": _salt(), "settings": asdict(settings)}
    contents = (json.dumps(record, indent=2) + "\n").encode()
    write_private(_path(_id(contents)), contents)
    return _id(contents)


def load_settings(settings_id: str) -> Settings | None:
    """None where this user does not have the file, or it is damaged."""
    try:
        contents = _path(settings_id).read_bytes()
    except OSError:
        return None
    if _id(contents) != settings_id:
        return None
    record = json.loads(contents)
    if record["version"] > SETTINGS_VERSION or not record["settings"].keys() <= asdict(Settings()).keys():
        raise FlashgramError("a newer flashgram made the last export here. Upgrade flashgram, or add --forget.")
    fields = record["settings"]
    filters = {"fingerprints": None} | fields["filters"]
    filters["excludes"] = {pattern: list(map(tuple, places)) for pattern, places in filters["excludes"].items()}
    return Settings(**fields | {"filters": Filters(**filters), "purpose": PurposeName(fields["purpose"])})


def _id(contents: bytes) -> str:
    return hashlib.sha256(contents).hexdigest()[:32]


def _path(settings_id: str) -> Path:
    return data_folder() / "exports" / f"{settings_id}.json"


def _salt() -> str:
    """Keeps others from testing guesses against an id. One for all exports, so that the same one gives the same id."""
    path = data_folder() / "exports" / "salt"
    if not path.is_file() or not path.stat().st_size:
        write_private(path, secrets.token_bytes(16))
    return path.read_bytes().hex()
