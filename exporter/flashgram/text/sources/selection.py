"""Decide which files are read, before any is: a link in the first note may name the last, which is private."""

from collections.abc import Iterable, Sequence
from pathlib import Path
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

_SUFFIXES = {*MARKDOWN_SUFFIXES, ".txt", ".org", ".html"}
_LITTLE_WORDS = frozenset({"and", "for", "the", "with", "das", "der", "die", "und"})


class PrivateNames:
    """Keeps the names of excluded notes from coming in through the links of other notes."""

    def __init__(self) -> None:
        self._notes: dict[str, set[str]] = {}  # under each name of a note, all its names
        self.folders: set[str] = set()
        self.public: set[str] = set()  # a name is no secret if a note that is read bears it too

    def add_note(self, names: Iterable[str]) -> None:
        """An excluded note's file name, title and aliases."""
        keys = {_name_key(name) for name in names} - {""}
        for key in sorted(keys):  # the order is part of a cache's key
            self._notes.setdefault(key, set()).update(keys)

    def are_revealed(self, target: str, label: str) -> bool:
        """Whether a link leads to an excluded note, and its label has a word of that note's names or of the heading."""
        if not (self._notes or self.folders) or target.startswith(("http:", "https:")):
            return False
        path, _, heading = target.partition("#")
        name = _name_key(path)
        in_excluded_folder = not self.folders.isdisjoint(map(_name_key, path.split("/")[:-1]))
        if not in_excluded_folder and (name not in self._notes or name in self.public):
            return False
        shown = " ".join(letter_runs(label))
        for private in (name, " ".join(letter_runs(unquote(heading))), *self._notes.get(name, ())):
            telling = {word for word in private.split() if len(word) > 2} - _LITTLE_WORDS
            if private and (f" {private} " in f" {shown} " or shown in private or any(w in shown for w in telling)):
                return True
        return False


def select_files(
    sources: Sequence[Path], is_only_source: bool, options: ReadOptions, report: ReadReport
) -> tuple[dict[Path, list[Path]], PrivateNames]:
    """The files of each source, and the names of those that are left out."""
    walker, private_names = Walker(options, report), PrivateNames()
    listed = {source: walker.files(source, is_only_source) for source in sources}
    _check_filters(walker, options, report)
    moved: set[Path] = set()
    if (stored := options.remembered_fingerprints) is not None and (stored or walker.excluded):
        paths = {source.resolve(): files for source, files in listed.items()}
        moved, report.fingerprints = cached(find_moved, paths, walker.excluded, stored, options.encoding)

    def public(files: list[Path], report: ReadReport) -> list[Path]:
        kept = []
        for path in files:
            note = _note_at(path, options)
            if why := Skip.MOVED if path in moved else reason_to_withhold(note, options):
                report.skip(path, why)
                private_names.add_note(_names(path, note))
            elif any(map(path.samefile, options.ban)):
                report.skip(path, Skip.BAN_LIST)
            else:
                kept.append(path)
        return kept

    selected = {source: public(files, report) for source, files in listed.items()}
    private_names.public.update(_name_key(path.name) for files in selected.values() for path in files)

    # A source may be part of a vault, and its links lead to the rest.
    roots = {source.resolve() for source in sources}
    around = Walker(options, ReadReport())
    for home in sorted({max(homes) for root in roots if (homes := list(filter(None, homes_of(root))))} - roots):
        public(around.files(home, True), ReadReport())
    for path in dict.fromkeys(walker.withheld + around.withheld):
        if path.is_dir():
            private_names.folders.add(_name_key(path.name))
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
        return gather(read_lines(path, options.encoding)) if is_note else ""
    except UnreadableError:
        return ""


def _names(path: Path, note: str) -> list[str]:
    body, fields = split_joplin_item(note)
    names = [body.partition("\n")[0]] if fields else frontmatter.values_of(note, "title", "alias", "aliases")
    return [path.name, *names, *(part for name in names for part in name.split(","))]


def _name_key(path: str) -> str:
    """The same for "Health/Bad%20knee.md" and "bad-knee". Logseq stores the page "a/b" as "a___b.md"."""
    name = unquote(path).replace("___", "/").replace("\\", "/").strip().rstrip("/").rpartition("/")[2]
    stem, dot, suffix = name.rpartition(".")
    return " ".join(letter_runs(stem if dot + suffix.lower() in _SUFFIXES else name)) or name
