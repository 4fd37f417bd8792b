import pytest

from flashgram import FlashgramError
from flashgram.files import replacing, write_atomically


def test_an_interrupt_leaves_the_old_file_and_nothing_else(tmp_path):
    path = tmp_path / "model"
    path.write_bytes(b"old")
    with pytest.raises(KeyboardInterrupt), replacing(path) as file:
        file.write(b"half")
        raise KeyboardInterrupt
    assert path.read_bytes() == b"old"
    assert list(tmp_path.iterdir()) == [path]


def test_a_private_file_stays_private_and_a_link_stays_a_link(tmp_path):
    path, link = tmp_path / "model", tmp_path / "link"
    path.write_bytes(b"old")
    path.chmod(0o600)
    link.symlink_to(path)
    write_atomically(link, b"new")
    assert link.is_symlink()
    assert (path.read_bytes(), path.stat().st_mode & 0o777) == (b"new", 0o600)


def test_missing_folders_are_made(tmp_path):
    write_atomically(tmp_path / "a" / "b", b"new")
    assert (tmp_path / "a" / "b").read_bytes() == b"new"


def test_impossible_paths_are_named(tmp_path):
    with pytest.raises(FlashgramError, match="is a folder"):
        write_atomically(tmp_path, b"")
    (tmp_path / "file").touch()
    with pytest.raises(FlashgramError, match=r"cannot write .*file/below"):
        write_atomically(tmp_path / "file" / "below", b"")
