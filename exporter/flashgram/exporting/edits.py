"""What an export has to say about the files that the user has edited or added."""

import re
from collections.abc import Iterator

from flashgram.boards import Board
from flashgram.errors import FlashgramError
from flashgram.exporting.old_builds import files_in
from flashgram.exporting.render.configuration import CONFIGURATION_FILE, missing_settings
from flashgram.exporting.render.destination import Written

_CODE_SUFFIXES = (".ino", ".cpp", ".c", ".h", ".hpp")
_OWN_INCLUDE = re.compile(r'\s*#\s*include\s*[<"]((?:Flashgram|fg_)\w*\.h)[>"]')


def edit_notes(written: Written) -> Iterator[str]:
    for name in written.kept:
        newer = " There is a newer original: to get it, move yours away and export again."
        yield f"Kept your edited {name}.{newer if name in written.outdated else ''}"


def edit_warnings(written: Written, board: Board) -> Iterator[str]:
    for old, new in written.set_aside.items():
        yield (
            f"your edited {old} is from another version of the kernel, so it is now {new}. "
            "Copy your changes into the new kernel if you still need them."
        )
    yield from _includes_of_missing_headers(written)
    if CONFIGURATION_FILE in written.kept:
        try:
            if missing := missing_settings(written.directory / CONFIGURATION_FILE, board):
                yield f"the {board.title} needs settings that your {CONFIGURATION_FILE} lacks. Add {' '.join(missing)}"
        except FlashgramError as error:
            yield str(error)


def _includes_of_missing_headers(written: Written) -> Iterator[str]:
    code = [path for path in files_in(written.directory) if path.suffix in _CODE_SUFFIXES and path.is_file()]
    names = {path.name for path in code}
    for path in sorted(path for path in code if ".pio" not in path.relative_to(written.directory).parts):
        for number, line in enumerate(path.read_text("utf-8-sig", errors="replace").split("\n"), 1):
            if (include := _OWN_INCLUDE.match(line)) and include[1] not in names:
                yield f"flashgram no longer has {include[1]}. Remove line {number} of {path}: {include[0].strip()}"
