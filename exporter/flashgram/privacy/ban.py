"""Words that a model must not know."""

import re
from collections.abc import Callable
from pathlib import Path

from flashgram.corpus.tokenizer import fold, normalize, split_prose
from flashgram.errors import FlashgramError
from flashgram.sources.decoding import read_lines
from flashgram.sources.report import UnreadableError

_PART = re.compile(r"([-'._/@,])")
_MOST_PARTS = 8


def read_ban_list(path: Path, encoding: str) -> Callable[[str], bool]:
    """Whether a word is listed in the file or has a listed part, in any letter case: "Ada" bans "ada's" too."""
    try:
        lines = [line for line in read_lines(path, encoding) if not line.lstrip().startswith("# ")]
    except UnreadableError as error:
        raise FlashgramError(f"The ban list {path} {error}") from None
    banned = {_key(word) for line in lines for word in split_prose(line) if any(map(str.isalnum, word))}
    # A symbol is banned only when it has a line to itself, since commas and bullets may lay out the list.
    banned |= {_key(line.strip()) for line in lines if len(line.split()) == 1}

    def is_banned(word: str) -> bool:
        key = _key(word)
        parts = _PART.split(key)  # every other item is a separator
        return key in banned or any(
            "".join(parts[first:end]) in banned
            for first in range(0, len(parts), 2)
            for end in range(first + 1, min(len(parts), first + 2 * _MOST_PARTS) + 1, 2)
        )

    return is_banned


def _key(word: str) -> str:
    return fold(normalize(word)).casefold()
