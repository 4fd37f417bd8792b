"""Decide which files are read, before any is: a link in the first note may name the last, which is private."""

from collections.abc import Sequence
from difflib import get_close_matches
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from flashgram.disk.caching import cached
from flashgram.errors import FlashgramError
from flashgram.text.corpus.tokenizer import letter_runs
from flashgram.text.decoding import gather, read_lines
from flashgram.text.privacy.fingerprints import find_moved
from flashgram.text.report import ReadReport, Skip, UnreadableError
from flashgram.text.sources import frontmatter
from flashgram.text.sources.apps import homes_of
from flashgram.text.sources.dialects import is_live_note, split_joplin_item
from flashgram.text.sources.options import ReadOptions
from flashgram.text.sources.walk import MARKDOWN_SUFFIXES, Walker


class PrivateNames(NamedTuple):
    """Keeps the names of excluded notes and folders from coming in through the links of other notes."""

    notes: set[str]
    folders: set[str]

    def include(self, target: str) -> bool:
        """Whether a link with this target leads to an excluded note."""
        if not (self.notes or self.folders) or target.startswith(("http:", "https:")):
            return False
        path = target.strip("[]").partition("#")[0]
        return _name_key(path) in self.notes or not self.folders.isdisjoint(map(_name_key, path.split("/")[:-1]))


def select_files(
    sources: Sequence[Path], is_only_source: bool, options: ReadOptions, report: ReadReport
) -> tuple[dict[Path, list[Path]], PrivateNames]:
    """The files of each source, and the names of those that are left out."""
    walker = Walker(options, report)
    listed = {source: walker.files(source, is_only_source) for source in sources}
    paths = {source.resolve(): files for source, files in listed.items()}
    _check_filters(walker, paths, options, report)
    moved: set[Path] = set()
    if (stored := options.remembered_fingerprints) is not None and (stored or walker.excluded):
        moved, report.fingerprints = cached(find_moved, paths, walker.excluded, stored, options.encoding)

    def is_read(path: Path) -> bool:
        if why := Skip.MOVED if path in moved else reason_to_withhold(_note_at(path, options), options):
            walker.withheld.append(path)
        elif any(map(path.samefile, options.ban)):
            why = Skip.BAN_LIST
        if why:
            report.skip(path, why)
        return not why

    selected = {source: list(filter(is_read, files)) for source, files in listed.items()}

    # A source may be part of a vault, and its links lead to the rest.
    around = Walker(options, ReadReport())
    homes = {max(homes) for root in paths if (homes := list(filter(None, homes_of(root))))} - paths.keys()
    others = [path for home in homes for path in around.files(home, True)]
    marked = [path for path in others if reason_to_withhold(_note_at(path, options), options)]
    withheld = {*walker.withheld, *around.withheld, *marked}
    folders = set(filter(Path.is_dir, withheld))
    names = {_name_key(name) for path in withheld - folders for name in _names(path, _note_at(path, options))}
    # A name is no secret if a note that is read bears it too.
    names -= {"", *(_name_key(path.name) for files in selected.values() for path in files)}
    return selected, PrivateNames(names, {_name_key(folder.name) for folder in folders})


def reason_to_withhold(note: str, options: ReadOptions) -> Skip | None:
    """What a note's own text says against reading it."""
    body, fields = split_joplin_item(note)
    if fields and not is_live_note(fields):
        return Skip.JOPLIN
    return Skip.MARKED if not options.include_private and frontmatter.is_marked_private(body) else None


def _check_filters(walker: Walker, paths: dict[Path, list[Path]], options: ReadOptions, report: ReadReport) -> None:
    for pattern in walker.unused_patterns:
        if pattern not in options.remembered_excludes:
            names = {name for root, files in paths.items() for file in files for name in file.parts[len(root.parts) :]}
            nearest = get_close_matches(Path(pattern).name, names, n=1, cutoff=0)
            cure = f"The nearest name is {nearest[0]}." if nearest else "Correct it or leave it out."
            raise FlashgramError(f"--exclude {pattern} matches nothing in the sources. {cure}")
    report.unmatched_excludes = list(walker.unused_patterns)
    emptied = [str(path) for path in walker.excluded if path.is_dir() and not any(path.rglob("[!.]*.*"))]
    report.idle_filters = [*emptied, *(rule.entry for rule in walker.unused_filters)]


def _note_at(path: Path, options: ReadOptions) -> str:
    """A note's text. If it cannot be read, that is reported when its turn comes."""
    try:
        is_note = path.suffix.lower() in MARKDOWN_SUFFIXES and path.is_file()
        return gather(read_lines(path, options.encoding)) if is_note else ""
    except UnreadableError:
        return ""


def _names(path: Path, note: str) -> list[str]:
    """A note's file name, title and aliases."""
    body, fields = split_joplin_item(note)
    names = [body.partition("\n")[0]] if fields else frontmatter.values_of(note, "title", "alias", "aliases")
    return [path.name, *names, *(part for name in names for part in name.split(","))]


def _name_key(path: str) -> str:
    """The same for "Health/Bad%20knee.md" and "bad-knee". Logseq stores the page "a/b" as "a___b.md"."""
    name = unquote(path).replace("___", "/").replace("\\", "/").strip().rstrip("/").rpartition("/")[2]
    stem, dot, suffix = name.rpartition(".")
    return (
        " ".join(letter_runs(stem if dot + suffix.lower() in (*MARKDOWN_SUFFIXES, ".txt", ".org", ".html") else name))
        or name
    )
