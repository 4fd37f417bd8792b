"""Find the notes in a folder, in the same order on every system."""

import json
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from pathlib import Path

import regex
from pathspec import GitIgnoreSpec

from flashgram.errors import FlashgramError
from flashgram.files import MANIFEST_FILE
from flashgram.sources.decoding import read_lines
from flashgram.sources.report import ReadReport, Skip, UnreadableError

MARKDOWN_SUFFIXES = frozenset({".md", ".markdown", ".mdown", ".mkd", ".qmd", ".rmd"})
_TEXT_SUFFIXES = frozenset({".txt", ".text", ".tokens"})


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
    """One entry of a vault's "Excluded files"."""

    vault: Path
    pattern: regex.Pattern[str]

    def matches(self, path: Path) -> bool:
        return self.pattern.search(_relative(path, self.vault)) is not None


class Walker:
    """Lists the files of each source, and records what it passes over."""

    def __init__(self, exclude: Sequence[str], report: ReadReport) -> None:
        self._report = report
        self._excludes = {pattern: (_gitignore(pattern), _located(Path(pattern))) for pattern in exclude}
        self.unused_patterns = dict.fromkeys(exclude)
        self._seen: list[str] = []

    def nearest_name(self, pattern: str) -> str | None:
        """The folder, or else the file, that a mistyped pattern most likely meant."""
        typed = _composed(pattern).lower().replace("\\", "/").strip("./*")

        def likeness(name: str) -> float:
            forms = (name.lower().rstrip("/"), Path(name).stem.lower())
            return max(SequenceMatcher(None, typed, form).ratio() for form in forms)

        folder = max((name for name in self._seen if name.endswith("/")), key=likeness, default=None)
        anything = max(self._seen, key=likeness, default=None)
        return anything if anything and (not folder or likeness(anything) > max(0.8, likeness(folder))) else folder

    def files(self, source: Path, is_only_source: bool) -> Iterator[tuple[str, Path]]:
        """Each file's name as the user would type it, and its path."""
        root = source.resolve() if source.is_dir() else _located(source)
        vault = vault_around(root)
        inherited = self._filters(vault) if vault and vault != root else []
        # Whoever names an excluded folder alone means to read it. Among others, it may have come from vault/*.
        if not is_only_source and any(rule.matches(root) for rule in inherited):
            self._report.skip(str(source), Skip.OBSIDIAN)
        elif not (is_only_source and source.is_dir()) and self._is_excluded(root, root.parent):
            self._report.skip(str(source), Skip.EXCLUDED)
        elif source.is_dir():
            yield from self._walk(source, root, [rule for rule in inherited if not rule.matches(root)], bool(vault))
        else:
            yield str(source), source

    def _walk(self, source: Path, root: Path, filters: list[_Filter], in_vault: bool) -> Iterator[tuple[str, Path]]:
        stack = [(root, filters, in_vault)]
        while stack:
            path, filters, in_vault = stack.pop()
            name = str(source / path.relative_to(root))
            try:
                if path != root and (why := self._reason_to_skip(path, root, filters, in_vault)):
                    self._report.skip(name, why)
                elif not path.is_dir():
                    yield name, path
                elif (path / MANIFEST_FILE).is_file():
                    self._report.skip(name, Skip.EXPORT)
                else:
                    if _is_vault(path):
                        filters, in_vault = filters + self._filters(path), True
                    children = sorted(path.iterdir(), key=lambda child: (_composed(child.name), child.name))
                    stack += [(child, filters, in_vault) for child in reversed(children)]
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
        self._seen.append(_relative(path, root))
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
            if spec.match_file(_relative(path, root).lower()) or typed == path or path.match(str(typed))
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


def vault_around(path: Path) -> Path | None:
    return next((folder for folder in (path, *path.parents) if _is_vault(folder)), None)


def _is_vault(folder: Path) -> bool:
    return (folder / ".obsidian").is_dir()


def _excluded_files(settings: Path) -> list[str]:
    if not settings.exists():
        return []
    try:
        entries = json.loads("\n".join(read_lines(settings, "utf-8")).strip() or "{}").get("userIgnoreFilters") or []
    except (UnreadableError, ValueError, AttributeError):
        entries = None
    if not isinstance(entries, list) or not all(isinstance(entry, str) for entry in entries):
        raise FlashgramError(
            f"{settings} is damaged, so the vault's excluded files are not known. Repair or remove it."
        )
    return [_composed(entry.strip()) for entry in entries if entry.strip()]


def _gitignore(pattern: str) -> GitIgnoreSpec:
    line = regex.sub(r"^\./", "/", _composed(pattern).lower().replace("\\", "/"))
    try:
        return GitIgnoreSpec.from_lines(["\\" + line if line.startswith(("#", "!")) else line])
    except ValueError:
        raise FlashgramError(f"--exclude {pattern} is no valid pattern. Write it as in .gitignore.") from None
