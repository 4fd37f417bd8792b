"""Find the notes in a folder, in the same order on every system."""

import json
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import regex
from pathspec import GitIgnoreSpec

from flashgram.corpus.decoding import read_lines
from flashgram.corpus.report import ReadReport, Skip, UnreadableError
from flashgram.errors import FlashgramError

MARKDOWN_SUFFIXES = frozenset({".md", ".markdown", ".mdown", ".mkd", ".qmd", ".rmd"})
_TEXT_SUFFIXES = frozenset({".txt", ".text", ".tokens"})


def _composed(name: str) -> str:
    """macOS may store a name decomposed."""
    return unicodedata.normalize("NFC", name)


def _relative(path: Path, root: Path) -> str:
    return _composed(path.relative_to(root).as_posix()) + ("/" if path.is_dir() else "")


@dataclass(frozen=True)
class _Filter:
    """One entry of a vault's "Excluded files"."""

    vault: Path
    pattern: regex.Pattern[str]

    def matches(self, path: Path) -> bool:
        return self.pattern.search(_relative(path, self.vault)) is not None


class Walker:
    """Lists the files of each source, and records what it passes over."""

    def __init__(self, exclude: Sequence[str], report: ReadReport) -> None:
        self._report = report
        self._excludes = {pattern: (_gitignore(pattern), Path(pattern).absolute()) for pattern in exclude}
        self.unused_patterns = dict.fromkeys(exclude)

    def files(self, source: Path) -> Iterator[tuple[str, Path]]:
        """Each file's name as the user would type it, and its path."""
        if not source.is_dir():
            if self._is_excluded(source.absolute(), source.absolute().parent):
                self._report.skip(str(source), Skip.EXCLUDED)
            else:
                yield str(source), source
            return
        root = source.resolve()
        vault = next((folder for folder in (root, *root.parents) if _is_vault(folder)), None)
        # Whoever names an excluded folder as the source means to read it.
        inherited = [rule for rule in self._filters(vault) if not rule.matches(root)] if vault and vault != root else []
        stack = [(root, inherited, vault is not None)]
        while stack:
            path, filters, in_vault = stack.pop()
            name = str(source / path.relative_to(root))
            try:
                if path != root and (why := self._reason_to_skip(path, root, filters, in_vault)):
                    self._report.skip(name, why)
                elif path.is_dir():
                    if _is_vault(path):
                        filters, in_vault = filters + self._filters(path), True
                    children = sorted(path.iterdir(), key=lambda child: (_composed(child.name), child.name))
                    stack += [(child, filters, in_vault) for child in reversed(children)]
                else:
                    yield name, path
            except OSError as error:
                self._report.skip(name, Skip.UNREADABLE)
                self._report.warnings.append(f"{name} cannot be read: {error.strerror}.")

    def _reason_to_skip(self, path: Path, root: Path, filters: list[_Filter], in_vault: bool) -> Skip | None:
        name = path.name.lower()
        if self._is_excluded(path, root):
            return Skip.EXCLUDED
        if name.startswith(".") or name in ("node_modules", "__macosx"):
            return Skip.HIDDEN
        # A link can lead out of the vault, into an excluded folder or in a circle. Junctions show only when resolved.
        if path.is_symlink() or (path.is_dir() and path.resolve() != path):
            return Skip.LINK
        if any(rule.matches(path) for rule in filters):
            return Skip.OBSIDIAN
        if path.is_dir():
            return None
        if name.endswith((".excalidraw.md", ".excalidraw")):
            return Skip.DRAWING
        # In a vault a text file is an attachment, which Obsidian does not even list.
        suffixes = MARKDOWN_SUFFIXES if in_vault else MARKDOWN_SUFFIXES | _TEXT_SUFFIXES
        return None if path.suffix.lower() in suffixes and path.is_file() else Skip.NOT_TEXT

    def _is_excluded(self, path: Path, root: Path) -> bool:
        """A pattern is as in .gitignore, or a path as the shell completes it."""
        matched = [
            pattern
            for pattern, (spec, typed) in self._excludes.items()
            if spec.match_file(_relative(path, root).lower()) or (typed.name == path.name and typed.resolve() == path)
        ]
        for pattern in matched:
            self.unused_patterns.pop(pattern, None)
        return bool(matched)

    def _filters(self, vault: Path) -> list[_Filter]:
        """As in Obsidian: /an expression/ or else the start of a path, in any letter case."""
        filters = []
        for entry in _excluded_files(vault / ".obsidian" / "app.json"):
            is_expression = len(entry) > 2 and entry[0] == entry[-1] == "/"
            pattern = entry[1:-1] if is_expression else "^" + regex.escape(entry)
            try:
                filters.append(_Filter(vault, regex.compile(pattern, regex.IGNORECASE)))
            except regex.error:
                self._report.warnings.append(f"Obsidian's filter {entry} is no valid expression and excludes nothing.")
        return filters


def _is_vault(folder: Path) -> bool:
    return (folder / ".obsidian").is_dir()


def _excluded_files(settings: Path) -> list[str]:
    if not settings.exists():
        return []
    try:
        entries = json.loads("\n".join(read_lines(settings, "utf-8")).strip() or "{}").get("userIgnoreFilters") or []
        return [_composed(entry.strip()) for entry in entries if entry.strip()]
    except (UnreadableError, ValueError, AttributeError, TypeError):
        raise FlashgramError(
            f"{settings} is damaged, so the vault's excluded files are not known. Repair or remove it."
        ) from None


def _gitignore(pattern: str) -> GitIgnoreSpec:
    line = regex.sub(r"^\./", "/", _composed(pattern).lower().replace("\\", "/"))
    try:
        return GitIgnoreSpec.from_lines(["\\" + line if line.startswith(("#", "!")) else line])
    except ValueError:
        raise FlashgramError(f"--exclude {pattern} is no valid pattern. Write it as in .gitignore.") from None
