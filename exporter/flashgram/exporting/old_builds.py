"""After a new export, clear away the builds that still hold the old model, with the words that were since left out."""

import io
import os
from base64 import b64encode
from collections.abc import Iterator
from pathlib import Path

from intelhex import IntelHex, IntelHexError  # type: ignore[import-untyped]

from flashgram.exporting.page.render import is_own_page
from flashgram.exporting.render.manifest import read_manifest
from flashgram.files import SCRATCH_PREFIX, remove_folder
from flashgram.folders import console_folder

_BUILD_MARKERS = ("project.checksum", "build.options.json")
"""PlatformIO and arduino-cli put these into their build folders, whatever the user has named those."""
_FIRMWARE_SUFFIXES = frozenset({".bin", ".elf", ".hex", ".uf2"})
_PAGE_SUFFIXES = frozenset({".htm", ".html"})
_UF2_BLOCK, _UF2_HEADER, _UF2_PAYLOAD = 512, 32, 256


def remove_old_builds(directory: Path, old_image: bytes) -> list[str]:
    """Delete what build tools have made. Returns a warning for all that may still hold the old model.

    `old_image` is empty where the model has not changed.
    """
    files = (folder / name for folder, _, names in _walk(directory) for name in names)
    builds = [console_folder(directory), *_built_by_tools(directory)]
    warnings = []
    for path in (path for path in files if old_image and not any(map(path.is_relative_to, builds))):
        if _is_page_of(path, old_image):
            builds.append(path)
            warnings.append(f"the page {path} held the old model, so it goes. Make it again with `flashgram page`.")
        elif path.suffix.lower() in _FIRMWARE_SUFFIXES and _holds(path, old_image):
            warnings.append(f"your {path} holds the old model. Delete it before you share the folder.")
    for path in builds:
        try:
            if path.is_dir() and not path.is_symlink():
                remove_folder(path)
            else:
                path.unlink(missing_ok=True)
        except OSError as error:
            warnings.append(f"cannot delete the old build {path}: {error.strerror}. Delete it before you share this.")
    return warnings


def _built_by_tools(directory: Path) -> Iterator[Path]:
    manifest = read_manifest(directory)
    exported = {folder for name in (manifest.files if manifest else ()) for folder in (directory / name).parents}
    for folder, subfolders, names in _walk(directory):
        parts = folder.relative_to(directory).parts
        if parts[-3:-1] == (".pio", "libdeps"):  # downloaded libraries stay, but not a copy of an exported one
            yield from (folder / name for name in subfolders if (folder / name / "src" / "fg_kernel.h").exists())
            subfolders.clear()
        elif folder not in exported and (
            (parts[-2:-1] == (".pio",) and folder.name != "libdeps")
            or folder.name.startswith(SCRATCH_PREFIX)  # left by an export that was killed
            or any(marker in names for marker in _BUILD_MARKERS)
        ):
            yield folder
            subfolders.clear()
        else:  # the Arduino IDE's "Export Compiled Binary" writes files such as Console.ino.standard.hex
            paths = (folder / name for name in names)
            yield from (path for path in paths if ".ino" in path.suffixes and path.suffix in _FIRMWARE_SUFFIXES)


def _walk(directory: Path) -> Iterator[tuple[Path, list[str], list[str]]]:
    """Never through a link or a junction, which leads out of the folder, and not into git's history."""
    for name, subfolders, names in os.walk(directory):
        folder = Path(name)
        subfolders[:] = [
            sub for sub in subfolders if sub != ".git" and (folder / sub).resolve() == folder.resolve() / sub
        ]
        yield folder, subfolders, names


def _is_page_of(path: Path, image: bytes) -> bool:
    try:
        return path.suffix.lower() in _PAGE_SUFFIXES and is_own_page(path) and b64encode(image) in path.read_bytes()
    except OSError:
        return False


def _holds(path: Path, image: bytes) -> bool:
    try:
        contents = path.read_bytes()
        if path.suffix.lower() == ".hex":
            records = IntelHex(io.StringIO(contents.decode("ascii")))
            contents = b"".join(records.gets(start, end - start) for start, end in records.segments())
    except (OSError, ValueError, IntelHexError):
        return False
    if path.suffix.lower() == ".uf2":
        starts = range(_UF2_HEADER, len(contents), _UF2_BLOCK)
        contents = b"".join(contents[start : start + _UF2_PAYLOAD] for start in starts)
    return image in contents
