"""What an export leaves out, in a form that still holds in another working directory, or after files have moved."""

import glob
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from flashgram.errors import FlashgramError
from flashgram.reporting import first_few
from flashgram.text.privacy.ban import read_entries
from flashgram.text.report import ReadReport, Skip
from flashgram.text.sources.options import ReadOptions


@dataclass(frozen=True)
class Filters:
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
