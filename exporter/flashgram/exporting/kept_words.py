"""The words of `--keep`, which a model always holds."""

from collections.abc import Sequence
from pathlib import Path

from flashgram.errors import FlashgramError
from flashgram.text.privacy.ban import BanList, read_ban_entries


def read_kept_words(paths: Sequence[str], encoding: str) -> list[str]:
    """A list of kept words is written like a ban list."""
    kept = []
    for path in paths:
        entries = read_ban_entries(Path(path), encoding, "--keep list")
        if not entries:
            raise FlashgramError(f"The --keep list {path} has no words. Write one on each line.")
        kept += entries
    return list(dict.fromkeys(kept))


def check_none_is_banned(kept: Sequence[str], ban_entries: Sequence[str]) -> None:
    bans = BanList(ban_entries)
    for entry in kept:
        if list(bans.applied([entry])) != [entry]:
            raise FlashgramError(
                f"'{entry}' is both kept and banned. Take it out of the --keep list, "
                "or out of the ban list and add --forget."
            )
