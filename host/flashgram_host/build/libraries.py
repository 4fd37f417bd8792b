"""Find the Arduino libraries that a sketch includes, much as the Arduino IDE does."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from flashgram import FlashgramError

SOURCE_SUFFIXES = (".ino", ".c", ".cpp", ".cc", ".S", ".h", ".hpp", ".hh", ".tpp", ".ipp", ".inc")

_MODEL_HEADER = "_model.h"
_INCLUDE = re.compile(r'^[ \t]*#[ \t]*include[ \t]*[<"]([\w.+-]+)[>"]', re.MULTILINE)  # #include <Servo.h>


def code_folder(library: Path) -> Path:
    """A library keeps its code in src/ or, in the older layout, at its top."""
    return library / "src" if (library / "src").is_dir() else library


def code_files(library: Path) -> list[Path]:
    folder = code_folder(library)
    paths = folder.rglob("*") if folder != library else (*folder.glob("*"), *folder.glob("utility/*"))
    return sorted(path for path in paths if path.suffix in SOURCE_SUFFIXES and path.is_file())


def is_model_library(library: Path) -> bool:
    return (library / "src" / "fg_kernel.h").is_file()


def needed_libraries(files: Sequence[Path], folder: Path, given: Sequence[Path]) -> list[Path]:
    """The libraries for these files of a sketch in `folder`; those with a model come first."""
    for path in given:
        if not path.is_dir():
            raise FlashgramError(f"{path} is no folder. Give --library the folder that holds a library's src.")
    # An example belongs to the library around it, whatever other version is installed.
    preferred = [path.resolve() for path in given] + [path for path in folder.parents if is_model_library(path)]
    installed = [library for shelf in _shelves(folder) for library in sorted(shelf.glob("*/"))]
    needed: list[Path] = []
    seen = {path.name for path in files}
    # Models first, so that Flashgram.h comes from the library of a model that the sketch uses.
    headers = sorted(_includes(files), key=lambda header: not header.endswith(_MODEL_HEADER))
    for header in headers:
        if header in seen:
            continue
        seen.add(header)
        by_name = sorted(installed, key=lambda library: library.name != Path(header).stem)
        library = next(_having(header, [*needed, *preferred, *by_name]), None) or _export_nearby(header, folder)
        if library and library not in needed:
            needed.append(library)
            headers += _includes(code_files(library))
    return needed


def _includes(files: Iterable[Path]) -> list[str]:
    return [name for path in files for name in _INCLUDE.findall(path.read_text("utf-8-sig", errors="replace"))]


def _having(header: str, libraries: Iterable[Path]) -> Iterator[Path]:
    return (library for library in libraries if (code_folder(library) / header).is_file())


def _shelves(folder: Path) -> list[Path]:
    """Where the IDE keeps libraries: the sketchbook around the sketch, the usual sketchbooks, and its own folders."""
    home = Path.home()
    sketchbooks = (folder.parent, home / "Arduino", home / "Documents/Arduino", home / "OneDrive/Documents/Arduino")
    built_in = (home / ".arduino15", home / "Library/Arduino15", home / "AppData/Local/Arduino15")
    return [place / "libraries" for place in (*sketchbooks, *built_in)]


def _export_nearby(header: str, folder: Path) -> Path | None:
    """An exported library inside the sketch's folder, or beside it."""
    if not header.endswith(_MODEL_HEADER):
        return None
    for place in (folder, folder.parent):
        found = sorted(path.parents[1] for path in place.glob(f"*/src/{header}") if is_model_library(path.parents[1]))
        if len(found) > 1:
            raise FlashgramError(
                f"several libraries have {header}. Choose with --library: {', '.join(map(str, found))}"
            )
        if found:
            return found[0]
    return None
