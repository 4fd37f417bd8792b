"""An export folder's bookkeeping: what it remembers, what is checked first, and how a new model replaces the old."""

import os
from base64 import b64encode
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from flashgram.api import check_outside_sources
from flashgram.boards import find_board
from flashgram.disk import SCRATCH_PREFIX, console_folder, remove_folder
from flashgram.disk.replaced_models import keep, note_succession
from flashgram.exporting.exported_models import budget_for_copy, model_to_copy
from flashgram.exporting.module import is_own_module
from flashgram.exporting.page import is_own_page
from flashgram.exporting.settings import option_names, recall, save_settings
from flashgram.image.layout import IMAGE_FILE, OLDEST_ON_A_BOARD, Header, PurposeName, read_field
from flashgram.loading import credits_of
from flashgram.measures.learned import Hashes, save_learned_lines
from flashgram.purposes import PURPOSES
from flashgram.render.destination import board_label, check_destination, contents_of, locked
from flashgram.render.manifest import LISTINGS, Manifest, Origin, read_manifest
from flashgram.render.project import credits_file
from flashgram.render.sources import DEFAULT_NAME, check_name
from flashgram.reporting import FlashgramError
from flashgram.runtime.model import ImageModel

_OTHER_DATA_FOLDER = "Set FLASHGRAM_DATA to a folder of yours."

_BUILD_MARKERS = ("project.checksum", "build.options.json")
"""PlatformIO and arduino-cli put these into their build folders, whatever the user has named those."""
_FIRMWARE_SUFFIXES = frozenset({".bin", ".elf", ".hex", ".uf2"})
_MADE_BY = {".htm": "page", ".html": "page", ".js": "module", ".mjs": "module"}


class Folder:
    """The place that an export writes to. The stages leave in it what it must remember, and what to tell the user."""

    lines: Hashes | None = None
    """The hashes of the lines that were read, by which `eval` knows training text."""

    def __init__(self, directory: Path, given: dict[str, Any], forget: bool) -> None:
        """Joins the `given` options with the remembered ones, and refuses bad ones before the long work starts."""
        self.directory, self._found = directory, read_manifest(directory)
        self.warnings, self.credits = list[str](), list[str]()
        used = [name for name, value in given.items() if value is not False]
        self.exclude, self.ban = given.pop("exclude", []), given.pop("ban", [])
        """These add to the remembered filters, where any other option takes the place of the remembered one."""
        settings, self.notes = recall(directory, self._found, given, forget)
        settings, self.copied = model_to_copy(settings, used, self._found)
        """The source, if it is a model that goes into the folder as it is."""
        if self.copied:
            self.board, self.budget = budget_for_copy(self.copied, settings, used, directory)
            settings = replace(settings, purpose=self.copied.purpose)
            self.credits += credits_of(self.copied.stored, self.copied.file)
        else:
            method = PURPOSES[settings.purpose]
            if unused := option_names(name for name in used if name in method.unused_options):
                raise FlashgramError(f"a model fitted {method.name.phrase} has no use for {unused}. Leave that out.")
            self.board = board = find_board(settings.board, settings.budget)
            self.budget = board.model_budget(settings.budget, library=settings.library, extra_code=method.extra_code)
            check_outside_sources(directory, settings.sources)
        self.settings = settings
        for path in map(Path, (*self.ban, *settings.keep)):
            if path.resolve() in ((directory / name).resolve() for name in LISTINGS):
                raise FlashgramError(f"the export would replace {path}. Give your list another name.")
        if settings.name != DEFAULT_NAME and not settings.library:
            raise FlashgramError("--name is for a library. Add --library, or leave it out.")
        check_name(settings.name)
        check_destination(directory, self.board, library=settings.library)

    @contextmanager
    def replacing_model(self, model: ImageModel) -> Iterator[Origin]:
        """Remembers the settings, clears away the old model, and keeps other exports out while the caller writes."""
        directory, settings, settings_id = self.directory, self.settings, None
        self.warnings += self._size_warnings(model)
        try:
            if self.lines is not None:
                save_learned_lines(model.image, self.lines)
            settings_id = save_settings(replace(settings, board=board_label(self.board)))
        except (FlashgramError, OSError) as error:  # the next export then stops rather than go without its filters
            self.warnings.append(f"this export will not be remembered: {error}. {_OTHER_DATA_FOLDER}")
        with locked(directory):
            if read_manifest(directory) != self._found:
                raise FlashgramError(
                    f"another export wrote into {directory} meanwhile, and this one could undo its filters. "
                    "Nothing was written: run this one again."
                )
            old_image = contents_of(directory / IMAGE_FILE)
            replaced = old_image if old_image and old_image != model.image else b""
            kept_before = self._found.origin.replaced if self._found else ""
            kept_name = self._keep_for_packets(replaced, model.image) or kept_before
            self.warnings += _remove_old_builds(directory, self._found, replaced)
            yield Origin(settings.purpose, settings.filters.kinds, settings_id, kept_name, settings.longest_phrase)

    def _size_warnings(self, model: ImageModel) -> Iterator[str]:
        settings, board, budget = self.settings, self.board, self.budget
        room = board.model_budget(None, library=settings.library, extra_code=PURPOSES[settings.purpose].extra_code)
        if budget > room and not settings.library:
            yield f"beside the console, the {board.title} has room for --budget {room} only."
        elif budget > room and not settings.budget:
            yield f"this model leaves only {board.flash_bytes - budget:,} bytes of flash for the kernel and a sketch."
        if settings.classes and (classes := len(model.classes)) != settings.classes:
            yield f"this text {'fills only' if classes < settings.classes else 'needs'} {classes} classes."

    def _keep_for_packets(self, replaced: bytes, successor: bytes) -> str | None:
        """Returns the name under which a model was kept. Only one that packs is, since it may hold banned words."""
        packs = False
        with suppress(FlashgramError):  # it is damaged, or there is none
            packs = ImageModel(replaced).purpose is PurposeName.MESSAGES
        try:
            kept = keep(replaced, credits_file(credits_of(replaced, self.directory))) if packs else None
            note_succession(replaced, successor)
        except FlashgramError as error:
            raise FlashgramError(f"cannot keep the old model for its packets: {error}. {_OTHER_DATA_FOLDER}") from error
        if kept:
            self.warnings.append(
                "this is a new model, which cannot read the old one's packets. Flash all of your boards again.\n"
                f"For stored packets, the old model is kept as {kept}"
            )
        return kept.parent.name if kept else None


def _remove_old_builds(directory: Path, manifest: Manifest | None, old_image: bytes) -> Iterator[str]:
    """Builds hold the old model, with the words that were since left out. Yields a warning for all that may remain.

    `old_image` is empty where the model has not changed.
    """
    builds, files = _builds_and_other_files(directory, manifest)
    # A page holds a model of format 1 converted, and each release converts it differently.
    # So for such a model the search is for nothing, which every readable page holds.
    in_pages = b64encode(old_image) if read_field(old_image, Header.VERSION) >= OLDEST_ON_A_BOARD else b""
    for path in files if old_image else ():
        suffix = path.suffix.lower()
        if suffix in _MADE_BY and _holds(path, in_pages) and (is_own_page(path) or is_own_module(path)):
            builds.append(path)
            yield f"{path} held the old model, so it goes. Make it again with `flashgram {_MADE_BY[suffix]}`."
        elif suffix in _FIRMWARE_SUFFIXES and (suffix != ".bin" or _holds(path, old_image)):  # a .bin may be anything
            yield f"your {path} may hold the old model. Delete it before you share the folder."
    for path in builds:
        try:
            if path.is_dir() and not path.is_symlink():
                remove_folder(path)
            else:
                path.unlink(missing_ok=True)
        except OSError as error:
            yield f"cannot delete the old build {path}: {error.strerror}. Delete it before you share this."


def _builds_and_other_files(directory: Path, manifest: Manifest | None) -> tuple[list[Path], list[Path]]:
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
