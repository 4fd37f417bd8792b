"""Change many files in a folder: all of them, or none."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path, PurePosixPath

from filelock import FileLock

from flashgram.disk.files import lock_file, scratch_folder

Change = tuple[str, bytes | None]
"""A file's name inside the folder, and its new contents. None removes it."""


@contextmanager
def locked(directory: Path) -> Iterator[None]:
    """Wait until no other export is writing into the folder, and keep the others waiting."""
    with ExitStack() as stack:
        with suppress(OSError, NotImplementedError):  # a cache that is read-only, or on a drive without locks
            stack.enter_context(FileLock(lock_file(directory)))
        yield


def apply_changes(directory: Path, changes: Sequence[Change]) -> None:
    """In their order. All writing comes first, so that a full disk changes nothing, and then there are only renames.

    The old contents wait in memory: a backup on disk would outlive a kill, with the words that were to go.
    """
    directory.mkdir(parents=True, exist_ok=True)
    before = {name: contents_of(directory / name) for name, _ in changes}
    try:
        _replace(directory, changes)
    except BaseException:
        for name, contents in reversed(before.items()):
            with suppress(OSError):
                if contents_of(directory / name) != contents:
                    _replace(directory, [(name, contents)])
        raise
    finally:
        folders = {folder for name in before for folder in PurePosixPath(name).parents if folder.name}
        for folder in sorted(folders, reverse=True):
            with suppress(OSError):  # only an empty one goes
                (directory / folder).rmdir()


def contents_of(path: Path) -> bytes | None:
    return path.read_bytes() if path.exists() else None


def _replace(directory: Path, changes: Sequence[Change]) -> None:
    with scratch_folder(directory) as scratch:
        for number, (_, contents) in enumerate(changes):
            if contents is not None:
                (scratch / str(number)).write_bytes(contents)
        for number, (name, contents) in enumerate(changes):
            if contents is None:
                (directory / name).unlink(missing_ok=True)
            else:
                (directory / name).parent.mkdir(parents=True, exist_ok=True)
                (scratch / str(number)).replace(directory / name)
