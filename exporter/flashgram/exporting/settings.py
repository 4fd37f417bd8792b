"""An export's settings: those given now, joined with those that a private file remembers of the last export.

The folder itself gets only the file's id, a salted digest of its contents. So a file never changes: a folder that is
moved, copied or cloned finds its settings, and what is done to one copy leaves the others alone.
"""

import glob
import json
import secrets
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from flashgram.api import chosen, listed, shares
from flashgram.boards import find_board, listed_board
from flashgram.disk import data_folder, digest_of, write_private
from flashgram.image.layout import PurposeName
from flashgram.render.manifest import ExportKind, Manifest
from flashgram.render.sources import DEFAULT_NAME
from flashgram.reporting import FlashgramError, first_few
from flashgram.text.privacy.ban import read_entries
from flashgram.text.report import ReadReport, Skip
from flashgram.text.sources.options import STANDARD_INPUT, ReadOptions, Source, Text
from flashgram.text.sources.wordlist import is_word_list


@dataclass(frozen=True)
class Filters:
    """What an export leaves out, in a form that still holds in another working directory, or after files have moved."""

    excludes: dict[str, list[list[str]]] = field(default_factory=dict)
    """Each `--exclude` as it was typed, with the places that it stood for: an absolute folder, and a pattern in it."""
    ban_files: list[str] = field(default_factory=list)
    """Absolute paths. Each export reads those that are still there."""
    ban_entries: list[str] = field(default_factory=list)
    """All that those files have ever held, so that deleting or editing one lets no word back in."""
    fingerprints: list[str] | None = field(default_factory=list)
    """Of the excluded notes and folders, which are thus known under any name. None if an earlier export kept none."""

    @property
    def options(self) -> tuple[str, ...]:
        return tuple(option for option, used in (("--ban", self.ban_files), ("--exclude", self.excludes)) if used)

    @property
    def kinds(self) -> tuple[str, ...]:
        """All that left text out. Fingerprints without any --exclude are of what a vault's own settings hid."""
        return self.options + ("the vault's settings",) * bool(self.fingerprints and not self.excludes)

    def added_to(self, reading: ReadOptions, sources: Sequence[str]) -> ReadOptions:
        """`reading` has the filters that were given this time."""
        given = {path.resolve() for path in reading.ban}
        # A remembered list may have been emptied since, which the reader would refuse.
        lists = [path for path in map(Path, self.ban_files) if path not in given and _entries_of(path)]
        return replace(
            reading,
            exclude=[pattern for pattern in reading.exclude if pattern not in self.excludes],
            remembered_excludes=[form for pattern in self.excludes for form in self._forms(pattern, sources)],
            ban=[*reading.ban, *lists],
            remembered_bans=self.ban_entries,
            remembered_fingerprints=self.fingerprints or [],
        )

    def extended(self, reading: ReadOptions, sources: Sequence[str], report: ReadReport) -> "Filters":
        """These filters, and those that were given this time."""
        excludes = dict(self.excludes)
        for pattern in reading.exclude:
            known = excludes.get(pattern, [])
            excludes[pattern] = known + [place for place in _places(pattern, sources) if place not in known]
        ban_files = dict.fromkeys([*self.ban_files, *(str(path.resolve()) for path in reading.ban)])
        fingerprints = report.fingerprints if report.files else self.fingerprints  # word lists alone give none
        return Filters(excludes, list(ban_files), report.ban_entries, fingerprints)

    def check(self, reading: ReadOptions, sources: Sequence[str], report: ReadReport) -> Iterator[str]:
        """Warns where the files have changed under these filters, and raises if that may have let notes in."""
        unmatched = [
            pattern for pattern in self.excludes if set(self._forms(pattern, sources)) <= set(report.unmatched_excludes)
        ]
        # Without fingerprints, an excluded folder that is gone or empty may be among the sources under a new name.
        if self.fingerprints is None and report.files and (lost := unmatched + report.idle_filters):
            raise FlashgramError(
                f"the last export here excluded {first_few(lost)}, which is now gone or empty, and its notes may have "
                "moved.\nGive the sources, the board and all of the filters again, with --forget."
            )
        for pattern in () if Skip.MOVED in report.skipped else unmatched:
            yield f"--exclude {pattern} now matches nothing, and none of its notes was found under another name."
        still_listed = {entry for path in (*reading.ban, *map(Path, self.ban_files)) for entry in _entries_of(path)}
        if unlisted := [entry for entry in self.ban_entries if entry not in still_listed]:
            shown = first_few(unlisted)
            yield f"what is gone from your ban lists stays banned ({shown}). To allow it, start afresh with --forget."

    def _forms(self, pattern: str, sources: Sequence[str]) -> Iterator[str]:
        yield pattern
        roots = [Path(source).resolve() for source in sources]
        for folder, inside in self.excludes[pattern]:
            yield f"{folder}/{inside}"
            if not any(root.is_relative_to(folder) or Path(folder).is_relative_to(root) for root in roots):
                yield from (f"/{inside}", f"/{glob.escape(inside)}")  # the vault was moved or copied


def _entries_of(ban_list: Path) -> list[str]:
    return read_entries(ban_list, may_be_empty=True) if ban_list.is_file() else []


def _places(pattern: str, sources: Sequence[str]) -> Iterator[list[str]]:
    """A pattern may be a path from the working directory or, as in .gitignore, from a source."""
    typed = Path(pattern).parent.resolve() / Path(pattern).name
    anchored = pattern.replace("\\", "/").rstrip("/")
    for root in (Path(source).resolve() for source in sources):
        if root in typed.parents:
            yield [str(root), typed.relative_to(root).as_posix()]
        elif root == typed or root.match(str(typed)):
            yield [str(typed.parent), typed.name]
        if "/" in anchored and root.is_dir():
            yield [str(root), anchored.removeprefix("./").lstrip("/")]


SETTINGS_VERSION = 3
"""Version 2 lacks the fingerprints of excluded folders. Version 1 lacks all fingerprints, and the longest phrase."""


@dataclass(frozen=True)
class Settings:
    """The fields are named after the options of `flashgram.export`. A new one needs a default."""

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

    def keywords(self, *names: str) -> dict[str, Any]:
        """The named fields that are not None."""
        return {name: value for name in names if (value := getattr(self, name)) is not None}


def given_options(sources: Sequence[Source], plain: bool = False, **options: Any) -> dict[str, Any]:
    """The keywords of `export` that are set, in the form in which Settings holds them."""
    if plain and options.get("purpose") not in (None, PurposeName.PLAIN):
        raise FlashgramError("--plain is a kind of model of its own. Leave out --for, or leave out --plain.")
    if (purpose := PurposeName.PLAIN if plain else options.get("purpose")) is not None:
        options["purpose"] = chosen(PurposeName, purpose, "--for")
    options |= {name: listed(options.get(name)) for name in ("keep", "exclude", "ban")}
    options["weights"] = shares(options.get("weights"))
    options["sources"] = [STANDARD_INPUT if isinstance(source, Text) else source for source in sources]
    return {name: value for name, value in options.items() if value not in (None, [])}


def recall(directory: Path, old: Manifest | None, given: dict[str, Any], forget: bool) -> tuple[Settings, list[str]]:
    """Join the `given` fields of Settings with those of the last export. Without sources, that export is repeated.

    Returns the settings, whose filters are the remembered ones alone, and notes that say what was taken over.
    """
    if "sources" not in given and (old is None or forget):
        cause = "--forget drops the last export's sources too" if old else f"{directory} holds no export to repeat"
        raise FlashgramError(f"{cause}. Name a SOURCE: a vault, a folder or a file.")
    library = old.kind is ExportKind.LIBRARY if old else given.get("library", False)
    for_typing = library or any(map(is_word_list, given.get("sources", ())))  # a list has no sentences to learn from
    purpose = PurposeName.TYPING if for_typing else PurposeName.WRITING
    fresh = Settings(purpose=purpose, library=library, name=(old and old.model_name()) or DEFAULT_NAME)
    if old is None or forget:
        return replace(fresh, **given), []

    last = _load_settings(old.origin.settings_id) or _from_manifest(directory, old, fresh)
    if "board" in given and find_board(given["board"], budget=0).platformio_id != old.target().platformio_id:
        last = replace(last, budget=None)  # it was for the other board
    notes = _remembered(last, given, fresh)
    if last.include_private and "include_private" not in given:  # notes may have been marked private since
        last = replace(last, include_private=False)
        notes.append(
            "The last export here had --include-private, which is never repeated. Give it again if you mean it."
        )
    if "sources" not in given:
        _check_can_be_read_again(last.sources, directory)
        settings = replace(last, **given)
        rare_words = ", with --rare-words" if settings.rare_words else ""
        return settings, [f"Repeated the last export, from {first_few(last.sources)}{rare_words}.", *notes]

    carried = last.keywords("board", "purpose", "library", "name", "filters", "longest_phrase")
    if not listed_board(last.board):  # it has no budget of its own
        carried["budget"] = last.budget
    settings = Settings(**carried | given)
    if lacking := [name for name, value in vars(last).items() if name not in given and value != vars(settings)[name]]:
        options = option_names(lacking)
        notes.append(f"The last export here also had {options}. Only an export without a SOURCE repeats the options.")
    return settings, notes


def _from_manifest(directory: Path, old: Manifest, fresh: Settings) -> Settings:
    """For a folder from another computer or user, or from a release that remembered nothing."""
    origin = old.origin
    if origin.filters:  # even if filters are given now: nothing tells whether they are all of the earlier ones
        longest_phrase = f" --longest-phrase {origin.longest_phrase}" if origin.longest_phrase else ""
        raise FlashgramError(
            f"the last export into {directory} left text out with {' and '.join(origin.filters)}, and this "
            f"computer has no record of what.\nGive the sources and all of those filters again, with --forget "
            f"--board {old.board} --for {origin.purpose.value}{longest_phrase}."
        )
    unknown = Filters(fingerprints=None)
    return replace(
        fresh, board=old.board, purpose=origin.purpose, longest_phrase=origin.longest_phrase, filters=unknown
    )


def _check_can_be_read_again(sources: list[str], directory: Path) -> None:
    if not sources:
        raise FlashgramError(f"this computer has no record of the sources of {directory}. Name them once more.")
    for source in sources:
        if source == STANDARD_INPUT or (Path(source).is_absolute() and not Path(source).exists()):
            what = "standard input or given text" if source == STANDARD_INPUT else f"{source}, which is gone"
            raise FlashgramError(f"the last export read {what}. Name the sources again; the filters still hold.")


def _remembered(last: Settings, given: dict[str, Any], fresh: Settings) -> list[str]:
    options = [f"--board {last.board}"] if "board" not in given and last.board != fresh.board else []
    if "purpose" not in given and last.purpose is not fresh.purpose:
        options.append(f"--for {last.purpose.value}")
    if "longest_phrase" not in given and last.longest_phrase:
        options.append(f"--longest-phrase {last.longest_phrase}")
    options += [f"--exclude {pattern}" for pattern in last.filters.excludes]
    options += [f"--ban {Path(path).name}" for path in last.filters.ban_files]
    return [f"Remembered {' '.join(options)}. To start afresh, add --forget."] if options else []


def option_names(fields: Iterable[str]) -> str:
    return ", ".join(f"--{name.replace('_', '-')}" for name in fields)


def save_settings(settings: Settings) -> str:
    """Returns the id. Paths become absolute, so that the export can be repeated from any folder."""
    sources = [
        str(Path(source).absolute()) if source != STANDARD_INPUT and Path(source).exists() else source
        for source in settings.sources
    ]
    fields = asdict(settings) | {"sources": sources, "keep": [str(Path(path).absolute()) for path in settings.keep]}
    # The salt keeps others from testing guesses against an id. There is only one, so the same export gives the same id.
    salt = _path("salt")
    if not salt.is_file() or not salt.stat().st_size:
        write_private(salt, secrets.token_bytes(16))
    record = {"version": SETTINGS_VERSION, "salt": salt.read_bytes().hex(), "settings": fields}
    contents = (json.dumps(record, indent=2) + "\n").encode()
    write_private(_path(f"{digest_of(contents)}.json"), contents)
    return digest_of(contents)


def _load_settings(settings_id: str | None) -> Settings | None:
    """None where this user does not have the file, or it is damaged."""
    try:
        contents = _path(f"{settings_id}.json").read_bytes()
    except OSError:
        return None
    if digest_of(contents) != settings_id:
        return None
    record = json.loads(contents)
    fields = record["settings"]
    if record["version"] > SETTINGS_VERSION or not fields.keys() <= vars(Settings()).keys():
        raise FlashgramError("a newer flashgram made the last export here. Upgrade flashgram, or add --forget.")
    filters = Filters(**{"fingerprints": None} | fields["filters"])
    return Settings(**fields | {"filters": filters, "purpose": PurposeName(fields["purpose"])})


def _path(name: str) -> Path:
    return data_folder() / "exports" / name
