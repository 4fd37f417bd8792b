"""Obsidian's vaults, and the files that their settings exclude."""

import json
import unicodedata
from collections.abc import Callable
from os.path import isfile
from pathlib import Path

import regex

from flashgram.errors import FlashgramError
from flashgram.text.decoding import read_lines
from flashgram.text.report import UnreadableError

_BESIDE_APP_SETTINGS = ("appearance.json", "core-plugins.json", "workspace.json", "workspace-mobile.json")


def is_vault(folder: Path) -> bool:
    return bool(_config_folders(folder))


def vault_around(path: Path) -> Path | None:
    return next((folder for folder in (path, *path.parents) if is_vault(folder)), None)


def excluded_files(vault: Path, warn: Callable[[str], None]) -> list[regex.Pattern[str]]:
    """What any device's settings exclude. An entry is /an expression/ or the start of a path, in any letter case."""
    patterns = []
    for entry in (entry for folder in _config_folders(vault) for entry in _entries(folder / "app.json")):
        is_expression = len(entry) > 2 and entry[0] == entry[-1] == "/"
        try:
            patterns.append(regex.compile(entry[1:-1] if is_expression else "^" + regex.escape(entry), regex.I))
        except regex.error:
            warn(f"Obsidian's filter {entry} is no valid expression and excludes nothing.")
    return patterns


def _config_folders(folder: Path) -> list[Path]:
    """Each device may keep its settings in a folder of its own, whose name only has to start with a dot."""
    try:
        return sorted(filter(_is_config_folder, folder.glob(".*")))
    except OSError:
        return []


def _is_config_folder(folder: Path) -> bool:
    # os.path's tests, unlike Path's, answer no for a folder that may not be entered.
    if not isfile(settings := folder / "app.json"):  # noqa: PTH113
        return folder.name == ".obsidian" and folder.is_dir()
    return (
        folder.name.startswith(".obsidian")
        or any((folder / name).exists() for name in _BESIDE_APP_SETTINGS)
        or b"userIgnoreFilters" in settings.read_bytes()
    )


def _entries(settings: Path) -> list[str]:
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
    return [unicodedata.normalize("NFC", entry.strip()) for entry in entries if entry.strip()]
