"""Clear away the builds that still hold the old model, with the words that were since left out."""

import os
from base64 import b64encode
from pathlib import Path

from flashgram.disk.files import SCRATCH_PREFIX, remove_folder
from flashgram.disk.folders import console_folder
from flashgram.exporting.module.render import is_own_module
from flashgram.exporting.page.render import is_own_page
from flashgram.exporting.render.manifest import read_manifest
from flashgram.image.layout import IMAGE_FILE

_BUILD_MARKERS = ("project.checksum", "build.options.json")
"""PlatformIO and arduino-cli put these into their build folders, whatever the user has named those."""
_FIRMWARE_SUFFIXES = frozenset({".bin", ".elf", ".hex", ".uf2"})
_MADE_BY = {".htm": "page", ".html": "page", ".js": "module", ".mjs": "module"}


def remove_old_builds(directory: Path, old_image: bytes) -> list[str]:
    """Delete what build tools have made. Returns a warning for all that may still hold the old model.

    `old_image` is empty where the model has not changed.
    """
    builds, files = _builds_and_other_files(directory)
    warnings = []
    for path in files if old_image else ():
        suffix = path.suffix.lower()
        if suffix in _MADE_BY and _holds(path, b64encode(old_image)) and (is_own_page(path) or is_own_module(path)):
            builds.append(path)
            warnings.append(
                f"{path} held the old model, so it goes. Make it again with `flashgram {_MADE_BY[suffix]}`."
            )
        elif suffix in _FIRMWARE_SUFFIXES and (suffix != ".bin" or _holds(path, old_image)):  # a .bin may be anything
            warnings.append(f"your {path} may hold the old model. Delete it before you share the folder.")
    for path in builds:
        try:
            if path.is_dir() and not path.is_symlink():
                remove_folder(path)
            else:
                path.unlink(missing_ok=True)
        except OSError as error:
            warnings.append(f"cannot delete the old build {path}: {error.strerror}. Delete it before you share this.")
    return warnings


def _builds_and_other_files(directory: Path) -> tuple[list[Path], list[Path]]:
    manifest = read_manifest(directory)
    exported = {folder for name in (manifest.files if manifest else ()) for folder in Path(name).parents}
    builds, files = [console_folder(directory)], list[Path]()
    for name, subfolders, names in os.walk(directory):
        folder, inside = Path(name), Path(name).relative_to(directory)
        if inside.name == ".git" or folder.resolve() != directory.resolve() / inside:  # a junction leads outside
            subfolders.clear()
        elif inside.match(".pio/libdeps/*/*"):  # a downloaded library stays, but not a copy of an exported one
            builds += [folder] if (folder / "src" / "fg_kernel.h").exists() else []
            subfolders.clear()
        elif inside not in exported and (
            (inside.match(".pio/*") and inside.name != "libdeps")
            or inside.name.startswith(SCRATCH_PREFIX)  # left by an export that was killed
            or any(marker in names for marker in _BUILD_MARKERS)
        ):
            builds.append(folder)
            subfolders.clear()
        else:  # the Arduino IDE's "Export Compiled Binary" writes files such as Console.ino.standard.hex
            for path in (folder / name for name in names if inside / name != Path(IMAGE_FILE)):
                (builds if ".ino" in path.suffixes and path.suffix in _FIRMWARE_SUFFIXES else files).append(path)
    return builds, files


def _holds(path: Path, contents: bytes) -> bool:
    try:
        return contents in path.read_bytes()
    except OSError:
        return False
