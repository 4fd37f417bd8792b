"""What an export leaves out, in a form that still holds in another working directory, or after files have moved."""

import glob
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from flashgram.text.privacy.ban import read_ban_entries
from flashgram.text.sources.reader import ReadOptions, ReadReport
from flashgram.wording import first_few

FilterPlace = tuple[str, str]
"""An absolute folder, and a path or pattern inside it."""


@dataclass(frozen=True)
class Filters:
    excludes: dict[str, list[FilterPlace]] = field(default_factory=dict)
    """Each `--exclude` as it was typed, with the places that it stood for."""
    ban_files: list[str] = field(default_factory=list)
    """Absolute paths. Each export reads those that are still there."""
    ban_entries: list[str] = field(default_factory=list)
    """All that those files have ever held, so that deleting or editing one lets no word back in."""

    @property
    def options(self) -> tuple[str, ...]:
        return tuple(option for option, used in (("--ban", self.ban_files), ("--exclude", self.excludes)) if used)

    def added_to(self, reading: ReadOptions, sources: Sequence[str]) -> ReadOptions:
        """`reading` has the filters that were given this time."""
        given = {path.resolve() for path in reading.ban}
        return replace(
            reading,
            exclude=[pattern for pattern in reading.exclude if pattern not in self.excludes],
            remembered_excludes=[form for pattern in self.excludes for form in self._forms(pattern, sources)],
            ban=[*reading.ban, *(path for path in map(Path, self.ban_files) if path.is_file() and path not in given)],
            remembered_bans=self.ban_entries,
        )

    def extended(self, reading: ReadOptions, sources: Sequence[str], report: ReadReport) -> "Filters":
        """These filters, and those that were given this time."""
        excludes = dict(self.excludes)
        for pattern in reading.exclude:
            excludes[pattern] = list(dict.fromkeys([*excludes.get(pattern, ()), *_places(pattern, sources)]))
        ban_files = dict.fromkeys([*self.ban_files, *(str(path.resolve()) for path in reading.ban)])
        return Filters(excludes, list(ban_files), report.ban_entries)

    def warnings(self, reading: ReadOptions, sources: Sequence[str], report: ReadReport) -> Iterator[str]:
        """Where the files have changed under these filters."""
        for pattern in self.excludes:
            if set(self._forms(pattern, sources)) <= set(report.unmatched_excludes):
                yield f"--exclude {pattern} now matches nothing. If you renamed it, exclude the new name too."
        files = filter(Path.is_file, [*reading.ban, *map(Path, self.ban_files)])
        still_listed = {entry for path in files for entry in read_ban_entries(path, reading.encoding)}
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


def _places(pattern: str, sources: Sequence[str]) -> Iterator[FilterPlace]:
    """A pattern may be a path from the working directory or, as in .gitignore, from a source."""
    typed = Path(pattern).parent.resolve() / Path(pattern).name
    anchored = pattern.replace("\\", "/").rstrip("/")
    for root in (Path(source).resolve() for source in sources):
        if root in typed.parents:
            yield str(root), typed.relative_to(root).as_posix()
        elif root == typed or root.match(str(typed)):
            yield str(typed.parent), typed.name
        if "/" in anchored and root.is_dir():
            yield str(root), anchored.removeprefix("./").lstrip("/")
