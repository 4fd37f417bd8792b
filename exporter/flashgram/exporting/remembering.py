"""Join the options that an export is given with what its folder remembers of the last one."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from flashgram.boards import find_board, listed_board
from flashgram.errors import FlashgramError
from flashgram.exporting.filters import Filters
from flashgram.exporting.render.manifest import ExportKind, Manifest
from flashgram.exporting.settings import Settings, load_settings, option_names
from flashgram.image.purpose import PurposeName
from flashgram.reporting import first_few
from flashgram.text.sources.reader import STANDARD_INPUT
from flashgram.text.sources.wordlist import is_word_list

_ALWAYS_REMEMBERED = ("board", "purpose", "library", "name", "filters", "longest_phrase")


def recall(directory: Path, old: Manifest | None, given: dict[str, Any], forget: bool) -> tuple[Settings, list[str]]:
    """`given` holds the fields of Settings that the user has set. Without sources, the last export is repeated.

    Returns the settings, whose filters are the remembered ones alone, and notes that say what was taken over.
    """
    if "sources" not in given and old is None:
        raise FlashgramError(f"{directory} holds no export to repeat. Name a SOURCE: a vault, a folder or a file.")
    if "sources" not in given and forget:
        raise FlashgramError("--forget drops the last export's sources too. Name a SOURCE.")
    fresh = _defaults(old.kind is ExportKind.LIBRARY if old else given.get("library", False), given.get("sources", ()))
    fresh = replace(fresh, name=(old and old.model_name()) or fresh.name)
    if old is None or forget:
        return replace(fresh, **given), []

    last = load_settings(old.origin.settings_id) if old.origin.settings_id else None
    if last is None:
        _check_nothing_is_missed(directory, old, given)
        last = replace(fresh, board=old.board, purpose=old.origin.purpose, longest_phrase=old.origin.longest_phrase)
        last = replace(last, filters=Filters(fingerprints=None))
    if "board" in given and find_board(given["board"], budget=0).platformio_id != old.target().platformio_id:
        last = replace(last, budget=None)  # it was for the other board
    notes = _notes(last, given)
    if last.include_private and "include_private" not in given:  # notes may have been marked private since
        last = replace(last, include_private=False)
        notes.append(
            "The last export here had --include-private, which is never repeated. Give it again if you mean it."
        )
    if "sources" not in given:
        for source in last.sources:
            if source == STANDARD_INPUT or (Path(source).is_absolute() and not Path(source).exists()):
                what = "standard input or given text" if source == STANDARD_INPUT else f"{source}, which is gone"
                raise FlashgramError(f"the last export read {what}. Name the sources again; the filters still hold.")
        rare_words = ", with --rare-words" if given.get("rare_words", last.rare_words) else ""
        repeated = f"Repeated the last export, from {first_few(last.sources)}{rare_words}."
        return replace(last, **given), [repeated, *notes]

    carried = {name: getattr(last, name) for name in _ALWAYS_REMEMBERED}
    if not listed_board(last.board):  # it has no budget of its own
        carried["budget"] = last.budget
    settings = Settings(**carried | given)
    if lacking := [name for name, value in vars(last).items() if name not in given and value != vars(settings)[name]]:
        options = option_names(lacking)
        notes.append(f"The last export here also had {options}. Only an export without a SOURCE repeats the options.")
    return settings, notes


def _defaults(library: bool, sources: Sequence[str] = ()) -> Settings:
    for_typing = library or any(map(is_word_list, sources))  # a list has no sentences to learn writing from
    return Settings(library=library, purpose=PurposeName.TYPING if for_typing else PurposeName.WRITING)


def _check_nothing_is_missed(directory: Path, old: Manifest, given: dict[str, Any]) -> None:
    """For a folder from another computer or user, or from a release that remembered nothing."""
    if old.origin.filters:
        longest_phrase = f" --longest-phrase {old.origin.longest_phrase}" if old.origin.longest_phrase else ""
        # Even if filters are given now: nothing tells whether they are all of the earlier ones.
        raise FlashgramError(
            f"the last export into {directory} left text out with {' and '.join(old.origin.filters)}, and this "
            f"computer has no record of what.\nGive the sources and all of those filters again, with --forget "
            f"--board {old.board} --for {old.origin.purpose.value}{longest_phrase}."
        )
    if "sources" not in given:
        raise FlashgramError(f"this computer has no record of the sources of {directory}. Name them once more.")


def _notes(last: Settings, given: dict[str, Any]) -> list[str]:
    options = [f"--board {last.board}"] if "board" not in given and last.board != Settings.board else []
    if "purpose" not in given and last.purpose is not _defaults(last.library).purpose:
        options.append(f"--for {last.purpose.value}")
    if "longest_phrase" not in given and last.longest_phrase:
        options.append(f"--longest-phrase {last.longest_phrase}")
    options += [f"--exclude {pattern}" for pattern in last.filters.excludes]
    options += [f"--ban {Path(path).name}" for path in last.filters.ban_files]
    return [f"Remembered {' '.join(options)}. To start afresh, add --forget."] if options else []
