"""Decide which files are read, before any is: a link in the first note may name the last, which is private."""

from collections.abc import Sequence
from pathlib import Path

from flashgram.disk.caching import cached
from flashgram.errors import FlashgramError
from flashgram.text.decoding import gather_note, read_lines
from flashgram.text.privacy.fingerprints import find_moved
from flashgram.text.report import ReadReport, Skip, UnreadableError
from flashgram.text.sources import frontmatter
from flashgram.text.sources.apps import homes_of
from flashgram.text.sources.dialects import is_live_note, split_joplin_item
from flashgram.text.sources.links import PrivateNames
from flashgram.text.sources.options import ReadOptions
from flashgram.text.sources.walk import MARKDOWN_SUFFIXES, Walker

Files = list[tuple[str, Path]]
"""Each file's name as the user would type it, and its path."""


def select_files(
    sources: Sequence[Path], is_only_source: bool, options: ReadOptions, report: ReadReport
) -> tuple[dict[Path, Files], PrivateNames]:
    """The files of each source, and the names of those that are left out."""
    walker, private_names = Walker(options, report), PrivateNames()
    listed = {source: list(walker.files(source, is_only_source)) for source in sources}
    _check_filters(walker, options, report)
    moved: set[Path] = set()
    if (stored := options.remembered_fingerprints) is not None and (stored or walker.excluded):
        paths = {source.resolve(): [path for _, path in files] for source, files in listed.items()}
        moved, report.fingerprints = cached(find_moved, paths, walker.excluded, stored, options.encoding)

    def public(files: Files, report: ReadReport) -> Files:
        kept = []
        for name, path in files:
            note = _note_at(path, options)
            if why := Skip.MOVED if path in moved else reason_to_withhold(note, options):
                report.skip(name, why)
                private_names.add_note(_names(path, note))
            else:
                kept.append((name, path))
        return kept

    selected = {source: public(files, report) for source, files in listed.items()}
    for files in selected.values():
        private_names.add_public(path.name for _, path in files)

    # A source may be part of a vault, and its links lead to the rest.
    roots = {source.resolve() for source in sources}
    around = Walker(options, ReadReport())
    for home in sorted({max(homes) for root in roots if (homes := list(filter(None, homes_of(root))))} - roots):
        public(list(around.files(home, True)), ReadReport())
    for path in dict.fromkeys(walker.withheld + around.withheld):
        if path.is_dir():
            private_names.add_folder(path.name)
        else:
            private_names.add_note(_names(path, _note_at(path, options)))
    return selected, private_names


def reason_to_withhold(note: str, options: ReadOptions) -> Skip | None:
    """What a note's own text says against reading it."""
    body, fields = split_joplin_item(note)
    if fields and not is_live_note(fields):
        return Skip.JOPLIN
    return Skip.MARKED if not options.include_private and frontmatter.is_marked_private(body) else None


def _check_filters(walker: Walker, options: ReadOptions, report: ReadReport) -> None:
    report.unmatched_excludes = list(walker.unused_patterns)
    for pattern in walker.unused_patterns:
        if pattern not in options.remembered_excludes:
            nearest = walker.nearest_name(pattern)
            cure = f"The nearest name is {nearest.rstrip('/')}." if nearest else "Correct it or leave it out."
            raise FlashgramError(f"--exclude {pattern} matches nothing in the sources. {cure}")
    emptied = [str(path) for path in walker.excluded if path.is_dir() and not any(path.rglob("[!.]*.*"))]
    report.idle_filters = [*emptied, *(rule.entry for rule in walker.unused_filters)]


def _note_at(path: Path, options: ReadOptions) -> str:
    """A note's text. If it cannot be read, that is reported when its turn comes."""
    try:
        is_note = path.suffix.lower() in MARKDOWN_SUFFIXES and path.is_file()
        return gather_note(read_lines(path, options.encoding)) if is_note else ""
    except UnreadableError:
        return ""


def _names(path: Path, note: str) -> list[str]:
    body, fields = split_joplin_item(note)
    return [path.name, body.partition("\n")[0]] if fields else [path.name, *frontmatter.other_names(note)]
