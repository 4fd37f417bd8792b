"""The words of `--keep`, which a model always holds."""

from collections.abc import Sequence
from pathlib import Path

from flashgram.errors import FlashgramError
from flashgram.text.privacy.ban import BanList, read_entries


def read_kept_words(paths: Sequence[str]) -> list[str]:
    """A list of kept words is written like a ban list."""
    return list(dict.fromkeys(entry for path in paths for entry in read_entries(Path(path), "--keep list")))


def check_none_is_banned(kept: Sequence[str], ban_entries: Sequence[str]) -> None:
    bans = BanList(ban_entries)
    for entry in kept:
        if list(bans.applied([entry])) != [entry]:
            raise FlashgramError(
                f"'{entry}' is both kept and banned. Take it out of the --keep list, "
                "or out of the ban list and add --forget."
            )
