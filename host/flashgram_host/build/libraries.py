"""Where a sketch's libraries are. PlatformIO follows the includes; only the model's library is chosen here."""

import re
from collections.abc import Sequence
from pathlib import Path

from flashgram import FlashgramError

_MODEL_INCLUDE = re.compile(rb'#\s*include\s*[<"](\w+_model\.h)[>"]')


def is_model_library(library: Path) -> bool:
    return (library / "src" / "fg_kernel.h").is_file()


def shelves(folder: Path) -> list[Path]:
    """Where the IDE keeps libraries: the sketchbook around a sketch, the usual sketchbooks, and its own folders."""
    home = Path.home()
    sketchbooks = (folder.parent, home / "Arduino", home / "Documents/Arduino", home / "OneDrive/Documents/Arduino")
    built_in = (home / ".arduino15", home / "Library/Arduino15", home / "AppData/Local/Arduino15")
    return [place / "libraries" for place in (*sketchbooks, *built_in) if (place / "libraries").is_dir()]


def chosen_libraries(files: Sequence[Path], folder: Path, given: Sequence[Path]) -> list[Path]:
    """For these files of a sketch in `folder`: the libraries of the models that they include, then those given."""
    for path in given:
        if not path.is_dir():
            raise FlashgramError(f"{path} is no folder. Give --library the folder that holds a library's src.")
    given = [path.resolve() for path in given]
    headers = [header.decode() for file in files for header in _MODEL_INCLUDE.findall(file.read_bytes())]
    models = filter(None, (_library_with(header, folder, given) for header in headers))
    return list(dict.fromkeys([*models, *given]))


def _library_with(header: str, folder: Path, given: Sequence[Path]) -> Path | None:
    """An example belongs to the library around it, whatever other version is installed."""

    def having_it(libraries: Sequence[Path]) -> list[Path]:
        return [library for library in libraries if any(library.glob(f"src/{header}"))]

    installed = [library for shelf in shelves(folder) for library in sorted(shelf.iterdir())]
    if found := having_it([*given, *folder.parents, *installed]):
        return found[0]
    for place in (folder, folder.parent):
        found = having_it(sorted(place.iterdir()))
        if len(found) > 1:
            raise FlashgramError(
                f"several libraries have {header}. Choose with --library: {', '.join(map(str, found))}"
            )
        if found:
            return found[0]
    return None
