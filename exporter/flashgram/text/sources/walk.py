"""Find the notes in a folder, in the same order on every system."""

import os
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from pathlib import Path
from typing import NamedTuple

import regex
from pathspec import GitIgnoreSpec

from flashgram.errors import FlashgramError
from flashgram.files import MANIFEST_FILE
from flashgram.text.corpus.tokenizer import Splitting
from flashgram.text.report import ReadReport, Skip
from flashgram.text.sources import dendron, logseq, obsidian
from flashgram.text.sources.options import ReadOptions

MARKDOWN_SUFFIXES = frozenset({".md", ".markdown", ".mdown", ".mkd", ".qmd", ".rmd"})
SUBTITLE_SUFFIXES = frozenset({".srt", ".vtt", ".sbv", ".ass", ".ssa"})
_DATA_SUFFIXES = frozenset({".csv", ".tsv", ".json", ".jsonl", ".ndjson", ".org"})
_TEXT_SUFFIXES = frozenset({".txt", ".text", ".tokens"})
_TELEGRAM_EXPORT = "result.json"
_PROGRAMS_FOLDERS = (".git", ".obsidian", ".venv", "node_modules", "__macosx", "logseq")


def _composed(name: str) -> str:
    """macOS may store a name decomposed."""
    return unicodedata.normalize("NFC", name)


def _located(path: Path) -> Path:
    """The absolute path, without following a link at its end."""
    return path.parent.resolve() / path.name


def _relative(path: Path, root: Path) -> str:
    return _composed(path.relative_to(root).as_posix()) + ("/" if path.is_dir() else "")


@dataclass(frozen=True)
class _Filter:
    """One thing that the settings of a vault, graph or workspace exclude."""

    folder: Path
    pattern: regex.Pattern[str]
    why: Skip

    def matches(self, path: Path) -> bool:
        return self.pattern.search(_relative(path, self.folder)) is not None


class Walker:
    """Lists the files of each source, and records what it passes over."""

    def __init__(self, options: ReadOptions, report: ReadReport) -> None:
        exclude = [*options.exclude, *options.remembered_excludes]
        self.unused_patterns = dict.fromkeys(exclude)
        self.withheld: list[Path] = []
        """The excluded folders and notes, whose names are private too."""
        self.excluded: dict[Path, int] = {}
        """The texts that --exclude or an app's settings match, each with its depth below what was matched."""
        self._excludes = {pattern: (_gitignore(pattern), _located(Path(pattern))) for pattern in exclude}
        self._options = options
        self._report = report
        self._seen: list[tuple[Path, Path]] = []

    def files(self, source: Path, is_only_source: bool) -> Iterator[tuple[str, Path]]:
        """Each file's name as the user would type it, and its absolute path."""
        root = source.resolve() if source.is_dir() else _located(source)
        inherited = [rule for folder in root.parents for rule in self._filters(folder)]
        matching = [rule for rule in inherited if rule.matches(root)]
        # Whoever names an excluded folder alone means to read it. Among others, it may have come from vault/*.
        if matching and not is_only_source:
            self._withhold(str(source), root, root.parent, matching[0].why)
        elif not (is_only_source and source.is_dir()) and self._is_excluded(root, root.parent):
            self._withhold(str(source), root, root.parent, Skip.EXCLUDED)
        elif source.is_dir():
            yield from self._walk(source, root, [rule for rule in inherited if rule not in matching])
        else:
            yield str(source), root

    def nearest_name(self, pattern: str) -> str | None:
        """The folder that a mistyped pattern most likely meant, or a file whose name is much nearer."""
        typed = _composed(pattern).lower().replace("\\", "/").strip("./*")

        def likeness(name: str) -> float:
            forms = (name.lower().rstrip("/"), Path(name).stem.lower())
            return max(SequenceMatcher(None, typed, form).ratio() for form in forms)

        names = [_relative(path, root) for path, root in self._seen]
        folder = max((name for name in names if name.endswith("/")), key=likeness, default=None)
        anything = max(names, key=likeness, default=None)
        return anything if anything and (not folder or likeness(anything) > max(0.8, likeness(folder))) else folder

    def _walk(self, source: Path, root: Path, filters: list[_Filter]) -> Iterator[tuple[str, Path]]:
        stack = [(root, filters, obsidian.vault_around(root) is not None)]
        while stack:
            path, filters, in_vault = stack.pop()
            name = str(source / path.relative_to(root))
            try:
                if path != root and (why := self._reason_to_withhold(path, root, filters)):
                    self._withhold(name, path, root, why)
                elif path != root and (why := _reason_to_skip(path, in_vault, self._options.splitting)):
                    self._report.skip(name, why)
                elif not path.is_dir():
                    yield name, path
                elif (path / MANIFEST_FILE).is_file():
                    self._report.skip(name, Skip.EXPORT)
                else:
                    filters, in_vault = filters + self._filters(path), in_vault or obsidian.is_vault(path)
                    children = sorted(path.iterdir(), key=lambda child: (_composed(child.name), child.name))
                    self._seen += [(child, root) for child in children if not child.name.startswith(".")]
                    stack += [(child, filters, in_vault) for child in reversed(children)]
            except OSError as error:
                self._report.skip(name, Skip.UNREADABLE)
                self._report.warnings.append(f"{name} cannot be read: {error.strerror}.")

    def _reason_to_withhold(self, path: Path, root: Path, filters: list[_Filter]) -> Skip | None:
        if self._is_excluded(path, root):
            return Skip.EXCLUDED
        if path.name.startswith(".") or path.name.lower() in ("node_modules", "__macosx"):
            return Skip.HIDDEN
        return next((rule.why for rule in filters if rule.matches(path)), None)

    def _withhold(self, name: str, path: Path, root: Path, why: Skip) -> None:
        """Skip a file or folder, but note the names in it, and the patterns that match one of them."""
        self._report.skip(name, why)
        holds_no_notes = path.name.lower().startswith(_PROGRAMS_FOLDERS) if path.is_dir() else not path.suffix
        if holds_no_notes and why in (Skip.HIDDEN, Skip.LOGSEQ):
            return
        self.withheld.append(path)
        found = [path]
        for folder, subfolders, files in () if path.is_symlink() else os.walk(path):
            subfolders[:] = [child for child in subfolders if child.lower() not in _PROGRAMS_FOLDERS]
            found += [Path(folder, file) for file in files]
            for child in subfolders + files if self.unused_patterns else ():
                self._is_excluded(Path(folder, child), root)
        self.withheld += [file for file in found[1:] if file.suffix.lower() in MARKDOWN_SUFFIXES]
        if why in (Skip.EXCLUDED, Skip.OBSIDIAN, Skip.LOGSEQ):
            texts = (file for file in found if file.is_file() and not _reason_to_skip(file, False, Splitting.PROSE))
            self.excluded |= {file: len(file.parts) - len(path.parts) for file in texts}

    def _is_excluded(self, path: Path, root: Path) -> bool:
        """A pattern is as in .gitignore, or a path as the shell completes it."""
        matched = [
            pattern
            for pattern, (spec, typed) in self._excludes.items()
            if spec.match_file(_relative(path, root).lower()) or typed == path or path.match(str(typed))
        ]
        for pattern in matched:
            self.unused_patterns.pop(pattern, None)
        return bool(matched)

    def _filters(self, folder: Path) -> list[_Filter]:
        patterns = {Skip.OBSIDIAN: obsidian.excluded_files(folder, self._report.warnings.append)}
        if logseq.is_graph(folder):
            patterns[Skip.LOGSEQ] = logseq.hidden_files(folder)
        if dendron.is_workspace(folder) and not self._options.include_private:
            patterns[Skip.MARKED] = dendron.private_vaults(folder)
        return [_Filter(folder, pattern, why) for why in patterns for pattern in patterns[why]]


class Apps(NamedTuple):
    """Whose syntax the notes of a folder have, besides Obsidian's."""

    is_dendron: bool = False
    is_logseq: bool = False


def apps_around(folder: Path) -> Apps:
    folders = [folder, *folder.parents]
    return Apps(any(map(dendron.is_workspace, folders)), any(map(logseq.is_graph, folders)))


def collection_around(path: Path) -> Path | None:
    """The vault, graph or workspace within which a note's links lead."""
    tests = (obsidian.is_vault, logseq.is_graph, dendron.is_workspace)
    return next((folder for folder in (path, *path.parents) if any(test(folder) for test in tests)), None)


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
    needs_reader = suffix in SUBTITLE_SUFFIXES or name == _TELEGRAM_EXPORT
    is_text = suffix in _TEXT_SUFFIXES or (needs_reader and splitting is not Splitting.TOKENIZED)
    if path.is_file() and (suffix in MARKDOWN_SUFFIXES or (is_text and not in_vault)):
        return None
    return Skip.OTHER_FORMAT if suffix in _DATA_SUFFIXES and not is_text else Skip.NOT_TEXT


def _gitignore(pattern: str) -> GitIgnoreSpec:
    line = _composed(pattern).lower().replace("\\", "/")
    line = line[1:] if line.startswith("./") else line
    try:
        return GitIgnoreSpec.from_lines(["\\" + line if line.startswith(("#", "!")) else line])
    except ValueError:
        raise FlashgramError(f"--exclude {pattern} is no valid pattern. Write it as in .gitignore.") from None
