"""Find the notes, in the same order on every system, and decide which are read.

That comes before any is read, since a link in the first note may name the last, which is private.
"""

import os
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from difflib import get_close_matches
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from flashgram.disk import MANIFEST_FILE
from flashgram.disk.caching import cached
from flashgram.reporting import FlashgramError
from flashgram.text.decoding import gather, read_lines
from flashgram.text.privacy.fingerprints import find_moved
from flashgram.text.report import ReadReport, Skip, UnreadableError, shown_name
from flashgram.text.sources.apps import Filter, filters_in, homes_of, is_vault, relative_name
from flashgram.text.sources.dialects import is_live_note, is_marked_private, split_joplin_item, values_of
from flashgram.text.sources.options import ReadOptions
from flashgram.text.tokenizer import Splitting, letter_runs

MARKDOWN_SUFFIXES = (".md", ".markdown", ".mdown", ".mkd", ".qmd", ".rmd")
SUBTITLE_SUFFIXES = (".srt", ".vtt", ".sbv", ".ass", ".ssa")
JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
_PROGRAMS_FOLDERS = (".git", ".obsidian", ".venv", "node_modules", "__macosx", "logseq")


class Walker:
    """Lists the files of each source, and records what it passes over."""

    def __init__(self, options: ReadOptions, report: ReadReport) -> None:
        exclude = [*options.exclude, *options.remembered_excludes]
        self.unused_patterns = dict.fromkeys(exclude)
        self.unused_filters: list[Filter] = []
        """Those of the apps' settings that have matched nothing."""
        self.withheld: list[Path] = []
        """The excluded folders and notes, whose names are private too."""
        self.excluded: dict[Path, list[Path]] = {}
        """Each folder or file that --exclude or an app's settings match, with the texts that it holds or is."""
        self._excludes = {pattern: (_gitignore(pattern), _located(Path(pattern))) for pattern in exclude}
        self._options, self._report = options, report

    def files(self, source: Path, is_only_source: bool) -> list[Path]:
        """Their paths are absolute."""
        root = source.resolve() if source.is_dir() else _located(source)
        inherited = [rule for folder in root.parents for rule in filters_in(folder, self._options.include_private)]
        matching = [rule for rule in inherited if rule.matches(root)]
        # Whoever names an excluded folder alone means to read it. Among others, it may have come from vault/*.
        if matching and not is_only_source:
            self._withhold(root, root.parent, matching[0].why)
        elif not (is_only_source and source.is_dir()) and self._is_excluded(root, root.parent):
            self._withhold(root, root.parent, Skip.EXCLUDED)
        else:
            return list(self._walk(root, [rule for rule in inherited if rule not in matching]))
        return []

    def _walk(self, root: Path, filters: list[Filter]) -> Iterator[Path]:
        stack = [(root, filters, homes_of(root).vault is not None)]
        while stack:
            path, filters, in_vault = stack.pop()
            try:
                if path != root and (why := self._reason_to_withhold(path, root, filters)):
                    self._withhold(path, root, why)
                elif path != root and (why := _reason_to_skip(path, in_vault, self._options.splitting)):
                    self._report.skip(path, why)
                elif not path.is_dir():
                    yield path
                elif (path / MANIFEST_FILE).is_file():
                    self._report.skip(path, Skip.EXPORT)
                else:
                    own_filters = list(filters_in(path, self._options.include_private))
                    self.unused_filters += own_filters
                    filters, in_vault = filters + own_filters, in_vault or is_vault(path)
                    children = sorted((unicodedata.normalize("NFC", child.name), child) for child in path.iterdir())
                    stack += [(child, filters, in_vault) for _, child in reversed(children)]
            except OSError as error:
                self._report.skip(path, Skip.UNREADABLE)
                self._report.warnings.append(f"{shown_name(path)} cannot be read: {error.strerror}.")

    def _reason_to_withhold(self, path: Path, root: Path, filters: list[Filter]) -> Skip | None:
        if self._is_excluded(path, root):
            return Skip.EXCLUDED
        if path.name.startswith(".") or path.name.lower() in ("node_modules", "__macosx"):
            return Skip.HIDDEN
        if matching := [rule for rule in filters if rule.matches(path)]:
            self.unused_filters = [rule for rule in self.unused_filters if rule not in matching]
        return matching[0].why if matching else None

    def _withhold(self, path: Path, root: Path, why: Skip) -> None:
        """Skip a file or folder, but note the names in it, and the patterns that match one of them."""
        self._report.skip(path, why)
        holds_no_notes = path.name.lower().startswith(_PROGRAMS_FOLDERS) if path.is_dir() else not path.suffix
        if holds_no_notes and why in (Skip.HIDDEN, Skip.LOGSEQ):
            return
        found = []
        for folder, subfolders, files in () if path.is_symlink() else os.walk(path):
            subfolders[:] = sorted(child for child in subfolders if child.lower() not in _PROGRAMS_FOLDERS)
            found += [Path(folder, file) for file in sorted(files)]
            for child in subfolders + files if self.unused_patterns else ():
                self._is_excluded(Path(folder, child), root)
        self.withheld += [path, *(file for file in found if file.suffix.lower() in MARKDOWN_SUFFIXES)]
        if why in (Skip.EXCLUDED, Skip.OBSIDIAN, Skip.LOGSEQ):
            texts = (file for file in (path, *found) if file.is_file())
            self.excluded[path] = [file for file in texts if not _reason_to_skip(file, False, Splitting.PROSE)]

    def _is_excluded(self, path: Path, root: Path) -> bool:
        """A pattern is as in .gitignore, or a path as the shell completes it."""
        matched = [
            pattern
            for pattern, (matches, typed) in self._excludes.items()
            if matches(relative_name(path, root).lower()) or typed == path or path.match(str(typed))
        ]
        for pattern in matched:
            self.unused_patterns.pop(pattern, None)
        return bool(matched)


def _located(path: Path) -> Path:
    """The absolute path, without following a link at its end."""
    return path.parent.resolve() / path.name


def _reason_to_skip(path: Path, in_vault: bool, splitting: Splitting) -> Skip | None:
    name, suffix = path.name.lower(), path.suffix.lower()
    # A link can lead out of the vault, into an excluded folder or in a circle. Junctions show only when resolved.
    if path.is_symlink() or (path.is_dir() and path.resolve() != path):
        return Skip.LINK
    if path.is_dir():
        return None
    if name.endswith((".excalidraw.md", ".excalidraw")):
        return Skip.DRAWING
    # In a vault any other file is an attachment, which Obsidian does not even list.
    needs_reader = suffix in SUBTITLE_SUFFIXES or name == "result.json"  # Telegram's
    is_text = suffix in (".txt", ".text", ".tokens") or (needs_reader and splitting is not Splitting.TOKENIZED)
    if path.is_file() and (suffix in MARKDOWN_SUFFIXES or (is_text and not in_vault)):
        return None
    return Skip.OTHER_FORMAT if suffix in (".csv", ".tsv", ".org", *JSON_SUFFIXES) and not is_text else Skip.NOT_TEXT


def _gitignore(pattern: str) -> Callable[[str], bool]:
    from pathspec import GitIgnoreSpec  # slow to load

    line = unicodedata.normalize("NFC", pattern).lower().replace("\\", "/")
    line = line[1:] if line.startswith("./") else line
    try:
        return GitIgnoreSpec.from_lines(["\\" + line if line.startswith(("#", "!")) else line]).match_file
    except ValueError:
        raise FlashgramError(f"--exclude {pattern} is no valid pattern. Write it as in .gitignore.") from None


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
    return Skip.MARKED if not options.include_private and is_marked_private(body) else None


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
    names = [body.partition("\n")[0]] if fields else values_of(note, "title", "alias", "aliases")
    return [path.name, *names, *(part for name in names for part in name.split(","))]


def _name_key(path: str) -> str:
    """The same for "Health/Bad%20knee.md" and "bad-knee". Logseq stores the page "a/b" as "a___b.md"."""
    name = unquote(path).replace("___", "/").replace("\\", "/").strip().rstrip("/").rpartition("/")[2]
    stem, dot, suffix = name.rpartition(".")
    is_page = dot + suffix.lower() in (*MARKDOWN_SUFFIXES, ".txt", ".org", ".html")
    return " ".join(letter_runs(stem if is_page else name)) or name
