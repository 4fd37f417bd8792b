import errno
from pathlib import Path

import pytest

import flashgram
from flashgram import FlashgramError
from flashgram.disk import replacing, scratch_folder, write_atomically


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


def test_a_private_file_does_not_inherit_open_permissions(tmp_path):
    (path := tmp_path / "model").touch()
    path.chmod(0o644)
    write_atomically(path, b"new", private=True)
    assert path.stat().st_mode & 0o777 == 0o600


def test_missing_folders_are_made(tmp_path):
    write_atomically(tmp_path / "a" / "b", b"new")
    assert (tmp_path / "a" / "b").read_bytes() == b"new"


def test_impossible_paths_are_named(tmp_path):
    with pytest.raises(FlashgramError, match="is a folder"):
        write_atomically(tmp_path, b"")
    (tmp_path / "file").touch()
    with pytest.raises(FlashgramError, match=r"cannot write .*file/below"):
        write_atomically(tmp_path / "file" / "below", b"")


@pytest.mark.parametrize("job", [flashgram.export, flashgram.train])
def test_a_folder_that_only_seems_writable_is_refused_at_once(tmp_path, monkeypatch, job):
    """As on Windows, where `os.access` says yes and `tempfile` then tries name after name."""
    attempts = []

    def deny(path, *_, **__):
        attempts.append(path)
        raise PermissionError(errno.EACCES, "Access is denied")

    monkeypatch.setattr(Path, "mkdir", deny)
    with pytest.raises(FlashgramError, match=r"cannot write to .*: Access is denied"):
        job("never read", tmp_path / "out")
    assert len(attempts) == 1


def test_drafts_have_ordinary_permissions(tmp_path):
    """On Windows a file keeps those of the folder that it was made in."""
    (tmp_path / "plain").mkdir()
    (tmp_path / "plain.txt").touch()
    write_atomically(tmp_path / "ours.txt", b"")
    assert (tmp_path / "ours.txt").stat().st_mode == (tmp_path / "plain.txt").stat().st_mode
    with scratch_folder(tmp_path) as scratch:
        assert scratch.stat().st_mode == (tmp_path / "plain").stat().st_mode
