"""An export folder's bookkeeping: what it remembers, what is checked first, and how a new model replaces the old."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from flashgram.api.outputs import check_outside_sources
from flashgram.boards import Board, find_board
from flashgram.disk.replaced_models import keep, note_succession
from flashgram.errors import FlashgramError
from flashgram.exporting.exported_models import model_to_copy, take_over
from flashgram.exporting.old_builds import remove_old_builds
from flashgram.exporting.remembering import recall
from flashgram.exporting.render.changes import contents_of, locked
from flashgram.exporting.render.configuration import CONFIGURATION_FILE, missing_settings
from flashgram.exporting.render.credits import credits_file
from flashgram.exporting.render.destination import Written, board_label, check_destination
from flashgram.exporting.render.manifest import LISTINGS, Origin, read_manifest
from flashgram.exporting.render.sources import DEFAULT_NAME, check_name
from flashgram.exporting.settings import Settings, save_settings
from flashgram.image.layout import IMAGE_FILE
from flashgram.image.purpose import PurposeName
from flashgram.loading import credits_of
from flashgram.measures.learned import Hashes, save_learned_lines
from flashgram.purposes import PURPOSES
from flashgram.runtime.model import ImageModel
from flashgram.text.sources.reader import STANDARD_INPUT


class Folder:
    """The place that an export writes to. The stages leave in it what it must remember, and what to tell the user."""

    budget: int
    lines: Hashes | None = None
    """The hashes of the lines that were read, by which `eval` knows training text."""

    def __init__(self, directory: Path, given: dict[str, Any], ban_lists: list[str], forget: bool) -> None:
        """Joins the `given` settings with the remembered ones, and refuses a bad place before the long work starts."""
        self.directory, self._found = directory, read_manifest(directory)
        settings, self.notes = recall(directory, self._found, given, forget)
        self.warnings, self.credits = list[str](), list[str]()
        options = [key for key, value in (given | {"ban": ban_lists}).items() if value]
        settings, self.copied = model_to_copy(settings, options, self._found)
        """The source, if it is a model that goes into the folder as it is."""
        self.settings = settings
        budget = len(self.copied.image) if self.copied and not settings.budget else settings.budget
        self.board = find_board(settings.board, budget)
        if not self.copied:
            check_outside_sources(directory, settings.sources)
            for path in map(Path, (*ban_lists, *settings.keep)):
                if path.resolve() in ((directory / name).resolve() for name in LISTINGS):
                    raise FlashgramError(f"the export would replace {path}. Give your list another name.")
        if settings.name != DEFAULT_NAME and not settings.library:
            raise FlashgramError("--name is for a library. Add --library, or leave it out.")
        check_name(settings.name)
        check_destination(directory, self.board, library=settings.library)

    def take_over(self, model: ImageModel, given: list[str]) -> None:
        """Prepares to write a model as it is. `given` names the options of this export."""
        self.budget = take_over(model, self.settings, given, self.board, self.directory)
        self.settings = replace(self.settings, purpose=model.purpose)
        self.credits += credits_of(Path(self.settings.sources[0]))

    @contextmanager
    def replacing_model(self, model: ImageModel) -> Iterator[Origin]:
        """Remembers the settings, clears away the old model, and keeps other exports out while the caller writes."""
        directory, settings, image, settings_id = self.directory, self.settings, model.image, None
        self.warnings += _size_warnings(model, settings, self.board, self.budget)
        sources = [str(Path(source).absolute()) if _is_path(source) else source for source in settings.sources]
        kept_words = [str(Path(path).absolute()) for path in settings.keep]
        try:
            if self.lines is not None:
                save_learned_lines(image, self.lines)
            settings_id = save_settings(
                replace(settings, sources=sources, keep=kept_words, board=board_label(self.board))
            )
        except (FlashgramError, OSError) as error:  # the next export then stops rather than go without its filters
            self.warnings.append(
                f"this export will not be remembered: {error}. Set FLASHGRAM_DATA to a folder of yours."
            )
        with locked(directory):
            if read_manifest(directory) != self._found:
                raise FlashgramError(
                    f"another export wrote into {directory} meanwhile, and this one could undo its filters. "
                    "Nothing was written: run this one again."
                )
            old_image = contents_of(directory / IMAGE_FILE)
            replaced = old_image if old_image and old_image != image else b""
            kept_name = self._found.origin.replaced if self._found else ""
            if kept := _keep_for_packets(replaced, image, directory):
                kept_name = kept.parent.name
                self.warnings.append(
                    "this is a new model, which cannot read the old one's packets. Flash all of your boards again.\n"
                    f"For stored packets, the old model is kept as {kept}"
                )
            self.warnings += remove_old_builds(directory, replaced)
            yield Origin(settings.purpose, settings.filters.kinds, settings_id, kept_name, settings.longest_phrase)

    def report_edits(self, written: Written) -> None:
        """Says what became of the files that the user has edited."""
        for name in written.kept:
            newer = " There is a newer original: to get it, move yours away and export again."
            self.notes.append(f"Kept your edited {name}.{newer if name in written.outdated else ''}")
        for old, new in written.set_aside.items():
            self.warnings.append(
                f"your edited {old} is from another version of the kernel, so it is now {new}. "
                "Copy your changes into the new kernel if you still need them."
            )
        try:
            path = self.directory / CONFIGURATION_FILE
            if CONFIGURATION_FILE in written.kept and (missing := missing_settings(path, self.board)):
                problem = f"the {self.board.title} needs settings that your {CONFIGURATION_FILE} lacks"
                self.warnings.append(f"{problem}. Add {' '.join(missing)}")
        except FlashgramError as error:
            self.warnings.append(str(error))


def _is_path(source: str) -> bool:
    return source != STANDARD_INPUT and Path(source).exists()


def _size_warnings(model: ImageModel, settings: Settings, board: Board, budget: int) -> Iterator[str]:
    room = board.model_budget(None, library=settings.library, extra_code=PURPOSES[settings.purpose].extra_code)
    if budget > room and not settings.library:
        yield f"beside the console, the {board.title} has room for --budget {room} only."
    elif budget > room and not settings.budget:
        yield f"this model leaves only {board.flash_bytes - budget:,} bytes of flash for the kernel and a sketch."
    if settings.classes and (classes := len(model.classes)) != settings.classes:
        yield f"this text {'fills only' if classes < settings.classes else 'needs'} {classes} classes."


def _keep_for_packets(replaced: bytes, successor: bytes, directory: Path) -> Path | None:
    """Returns where a model was kept. One that cannot pack goes, with the words that were since left out."""
    try:
        kept = keep(replaced, credits_file(credits_of(directory))) if _packs(replaced) else None
        note_succession(replaced, successor)
    except FlashgramError as error:
        raise FlashgramError(
            f"cannot keep the old model for its packets: {error}. Set FLASHGRAM_DATA to a folder of yours."
        ) from error
    return kept


def _packs(image: bytes) -> bool:
    try:
        return ImageModel(image).purpose is PurposeName.MESSAGES
    except FlashgramError:  # it is damaged, or there is none
        return False
