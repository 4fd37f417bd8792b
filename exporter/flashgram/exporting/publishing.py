"""The last step of an export: put the new model in place of the old one, and clear away or keep what that leaves."""

from dataclasses import dataclass
from pathlib import Path

from flashgram.boards import Board
from flashgram.errors import FlashgramError
from flashgram.exporting.edits import edit_notes, edit_warnings
from flashgram.exporting.made import Made
from flashgram.exporting.old_builds import remove_old_builds
from flashgram.exporting.render.changes import contents_of, locked
from flashgram.exporting.render.credits import credits_file
from flashgram.exporting.render.library import write_library
from flashgram.exporting.render.manifest import VOCABULARY_FILE, Manifest, Origin, read_manifest
from flashgram.exporting.render.project import write_project
from flashgram.image.layout import IMAGE_FILE
from flashgram.image.purpose import PurposeName
from flashgram.loading import credits_of
from flashgram.purposes import PURPOSES
from flashgram.replaced_models import keep, note_succession
from flashgram.runtime.model import ImageModel


@dataclass(frozen=True)
class Destination:
    directory: Path
    board: Board
    found: Manifest | None
    """What the folder held when the export began."""


@dataclass(frozen=True)
class Published:
    archive: Path | None
    listings: list[Path]
    notes: list[str]
    warnings: list[str]


def publish(made: Made, origin: Origin, destination: Destination) -> Published:
    model, settings, credits = made.model, made.settings, made.credits
    directory, board = destination.directory, destination.board
    vocabulary = sorted((word for members in model.classes for word in members), key=str.casefold)
    listings = PURPOSES[model.purpose].listings(model)
    with locked(directory):
        if read_manifest(directory) != destination.found:
            raise FlashgramError(
                f"another export wrote into {directory} meanwhile, and this one could undo its filters. "
                "Nothing was written: run this one again."
            )
        old_image = contents_of(directory / IMAGE_FILE)
        replaced = old_image if old_image and old_image != model.image else b""
        warnings = _keep_for_packets(replaced, model.image, directory) + remove_old_builds(directory, replaced)
        if settings.library:
            written = write_library(model.image, vocabulary, board, directory, settings.name, origin, credits, listings)
        else:
            written = write_project(model.image, vocabulary, board, directory, origin, credits, listings)
    return Published(
        written.archive,
        [directory / name for name in (VOCABULARY_FILE, *listings)],
        list(edit_notes(written)),
        [*warnings, *edit_warnings(written, board)],
    )


def _keep_for_packets(replaced: bytes, successor: bytes, directory: Path) -> list[str]:
    """Returns the warning, if a model was kept. One that cannot pack goes, with the words that were since left out."""
    try:
        kept = keep(replaced, credits_file(credits_of(directory))) if _packs(replaced) else None
        note_succession(replaced, successor)
    except FlashgramError as error:
        raise FlashgramError(
            f"cannot keep the old model for its packets: {error}. Set FLASHGRAM_DATA to a folder of yours."
        ) from error
    warning = (
        "this is a new model, which cannot read the old one's packets. Flash all of your boards again.\n"
        f"For stored packets, the old model is kept as {kept}"
    )
    return [warning] if kept else []


def _packs(image: bytes) -> bool:
    try:
        return ImageModel(image).purpose is PurposeName.MESSAGES
    except FlashgramError:  # it is damaged, or there is none
        return False
