"""Obsidian, Logseq and Dendron: where their collections of notes lie, and which files their settings hide."""

# ruff: noqa: PTH110, PTH112, PTH113 (unlike Path's tests, os.path's answer no for a folder that may not be entered)

import json
import os
import re
import unicodedata
from collections.abc import Callable, Iterator
from os.path import exists, isdir, isfile
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from flashgram.reporting import FlashgramError
from flashgram.text.decoding import read_lines
from flashgram.text.report import Skip, UnreadableError

_BESIDE_APP_SETTINGS = ("appearance.json", "core-plugins.json", "workspace.json", "workspace-mobile.json")
_EDN_STRING = r'"((?:[^"\\]|\\.)*)"'
_EDN_HIDDEN = re.compile(rf":hidden(?![\w?-])\s*(nil|(?:[\[(]|#\{{)(?:[\s,]*{_EDN_STRING})*[\s,]*[\])}}])?")


class Homes(NamedTuple):
    """The nearest folders around a path that are an Obsidian vault, a Logseq graph and a Dendron workspace."""

    vault: Path | None = None
    graph: Path | None = None
    workspace: Path | None = None


def homes_of(path: Path) -> Homes:
    return Homes(*(next(filter(test, (path, *path.parents)), None) for test in (is_vault, _is_graph, _is_workspace)))


def is_vault(folder: Path) -> bool:
    return isdir(folder) and any(map(_is_config_folder, folder.glob(".*")))


class Filter:
    """One entry of an app's settings: the start of a path, or /a regular expression/, in any letter case."""

    def __init__(self, folder: Path, entry: str, why: Skip) -> None:
        from regress import Regex, RegressError  # Obsidian's expressions are JavaScript's, which differ from Python's

        self.folder, self.entry, self.why = folder, entry, why
        is_expression = len(entry) > 2 and entry[0] == entry[-1] == "/"
        try:
            self._pattern = Regex(entry[1:-1] if is_expression else "^" + re.escape(entry), "i")
        except RegressError:
            raise FlashgramError(
                f"{folder} has the filter {entry} among Obsidian's excluded files, which is no valid expression. "
                "Correct or remove it there."
            ) from None

    def matches(self, path: Path) -> bool:
        name = relative_name(path, self.folder).encode(errors="replace").decode()
        # JavaScript counts an emoji as two characters, so an expression may have two dots for it.
        return any(map(self._pattern.find, {name, re.sub("[^\0-\uffff]", r"\g<0>\g<0>", name)}))


def filters_in(folder: Path, include_private: bool) -> Iterator[Filter]:
    """What the settings hide, if this very folder is a vault, a graph or a workspace."""
    for config in filter(_is_config_folder, sorted(folder.glob(".*"))):
        yield from (Filter(folder, entry, Skip.OBSIDIAN) for entry in _entries(config / "app.json", _obsidian_entries))
    if _is_graph(folder):  # Logseq's own folder holds old versions of the pages
        entries = ["logseq/", *_entries(folder / "logseq" / "config.edn", _logseq_entries)]
        yield from (Filter(folder, entry, Skip.LOGSEQ) for entry in entries)
    if _is_workspace(folder) and not include_private:
        yield from (Filter(folder, entry, Skip.MARKED) for entry in _entries(folder / "dendron.yml", _dendron_entries))


def relative_name(path: Path, folder: Path) -> str:
    """A folder's name ends in a slash. Letters are composed, since macOS may store an accent apart from its letter."""
    return unicodedata.normalize("NFC", path.relative_to(folder).as_posix()) + "/" * path.is_dir()


def _entries(settings: Path, parse: Callable[[str], list[str]]) -> list[str]:
    try:
        entries = parse("\n".join(read_lines(settings))) if settings.exists() else []
        return [unicodedata.normalize("NFC", entry.strip()) for entry in entries if entry.strip()]
    except (UnreadableError, ValueError, AttributeError, KeyError, TypeError):
        raise FlashgramError(f"{settings} is damaged, so what it hides is not known. Repair or remove it.") from None


def _obsidian_entries(settings: str) -> list[str]:
    entries = json.loads(settings.strip() or "{}").get("userIgnoreFilters") or []
    if not isinstance(entries, list):
        raise TypeError
    return entries


def _logseq_entries(settings: str) -> list[str]:
    """The paths of a setting such as :hidden ["/archive" "/test.md"]."""
    without_remarks = re.sub(rf"({_EDN_STRING})|;.*", r"\1", settings)
    values = [setting[1] for setting in _EDN_HIDDEN.finditer(without_remarks)]  # None if damaged, which raises below
    return [path.lstrip("/") for value in values for path in re.findall(_EDN_STRING, value)]


def _dendron_entries(settings: str) -> list[str]:
    """The folders whose `visibility` is private."""
    import yaml  # slow to load, and few sources lie in a workspace

    try:
        fields = yaml.safe_load(settings) or {}
    except yaml.YAMLError as error:
        raise ValueError from error
    vaults = (fields.get("workspace") or fields).get("vaults") or []
    folders = [PurePosixPath(vault["fsPath"]) for vault in vaults if vault.get("visibility") == "private"]
    return [f"{folder}/" if folder.name else r"/\.md$/" for folder in folders]


def _is_config_folder(folder: Path) -> bool:
    """Each device may keep Obsidian's settings in a folder of its own, whose name only has to start with a dot."""
    if not isfile(settings := folder / "app.json"):
        return folder.name == ".obsidian" and isdir(folder)
    return (
        folder.name.startswith(".obsidian")
        or any(isfile(folder / name) for name in _BESIDE_APP_SETTINGS)
        or (os.access(settings, os.R_OK) and b"userIgnoreFilters" in settings.read_bytes())
    )


def _is_graph(folder: Path) -> bool:
    return any(exists(folder / "logseq" / name) for name in ("config.edn", "bak", "version-files"))


def _is_workspace(folder: Path) -> bool:
    return isfile(folder / "dendron.yml")
