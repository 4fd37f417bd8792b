"""Decide which files are read, before any is: a link in the first note may name the last, which is private."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from flashgram.errors import FlashgramError
from flashgram.text.decoding import gather_note, read_lines
from flashgram.text.report import ReadReport, Skip, UnreadableError
from flashgram.text.sources import frontmatter, joplin
from flashgram.text.sources.links import PrivateNames
from flashgram.text.sources.moved import find_moved
from flashgram.text.sources.options import ReadOptions
from flashgram.text.sources.walk import MARKDOWN_SUFFIXES, Walker, collection_around

Files = list[tuple[str, Path]]
"""Each file's name as the user would type it, and its path."""


@dataclass
class Selection:
    files: dict[Path, Files] = field(default_factory=dict)
    """By source."""
    private_names: PrivateNames = field(default_factory=PrivateNames)


def select_files(sources: Sequence[Path], is_only_source: bool, options: ReadOptions, report: ReadReport) -> Selection:
    selection = Selection()
    walker = Walker(options, report)
    listed = {source: list(walker.files(source, is_only_source)) for source in sources}
    _check_patterns(walker, options, report)
    if options.remembered_fingerprints is not None:
        source_of = {path: _root(source) for source, files in listed.items() for _, path in files}
        moved, report.fingerprints = find_moved(
            source_of, walker.excluded, options.remembered_fingerprints, options.encoding
        )
        walker.withheld += sorted(moved)
        for source, files in listed.items():
            listed[source] = [(name, path) for name, path in files if path not in moved]
            for name in (name for name, path in files if path in moved):
                report.skip(name, Skip.MOVED)
    for source, files in listed.items():
        selection.files[source] = _unmarked(files, selection.private_names, options, report)
        for _, path in selection.files[source]:
            selection.private_names.add_public(path.name)

    # A source may be part of a vault, and its links lead to the rest.
    roots = {source.resolve() for source in sources}
    around = Walker(options, ReadReport())
    for collection in sorted(set(filter(None, map(collection_around, roots))) - roots):
        _unmarked(list(around.files(collection, True)), selection.private_names, options, ReadReport())
    for path in dict.fromkeys(walker.withheld + around.withheld):
        if path.is_dir():
            selection.private_names.add_folder(path.name)
        else:
            selection.private_names.add_note(_names(path, _note_at(path, options)))
    return selection


def reason_to_withhold(note: str, options: ReadOptions) -> Skip | None:
    """What a note's own text says against reading it."""
    body, fields = joplin.split_item(note)
    if fields and not joplin.is_live_note(fields):
        return Skip.JOPLIN
    return Skip.MARKED if not options.include_private and frontmatter.is_marked_private(body) else None


def _root(source: Path) -> Path:
    return source.resolve() if source.is_dir() else source.parent.resolve()


def _check_patterns(walker: Walker, options: ReadOptions, report: ReadReport) -> None:
    report.unmatched_excludes = list(walker.unused_patterns)
    for pattern in walker.unused_patterns:
        if pattern not in options.remembered_excludes:
            nearest = walker.nearest_name(pattern)
            cure = f"The nearest name is {nearest.rstrip('/')}." if nearest else "Correct it or leave it out."
            raise FlashgramError(f"--exclude {pattern} matches nothing in the sources. {cure}")


def _unmarked(files: Files, private_names: PrivateNames, options: ReadOptions, report: ReadReport) -> Files:
    kept = []
    for name, path in files:
        note = _note_at(path, options)
        if why := reason_to_withhold(note, options):
            report.skip(name, why)
            private_names.add_note(_names(path, note))
        else:
            kept.append((name, path))
    return kept


def _note_at(path: Path, options: ReadOptions) -> str:
    """A note's text. If it cannot be read, that is reported when its turn comes."""
    try:
        is_note = path.suffix.lower() in MARKDOWN_SUFFIXES and path.is_file()
        return gather_note(read_lines(path, options.encoding)) if is_note else ""
    except UnreadableError:
        return ""


def _names(path: Path, note: str) -> list[str]:
    body, fields = joplin.split_item(note)
    return [path.name, body.partition("\n")[0]] if fields else [path.name, *frontmatter.other_names(note)]
