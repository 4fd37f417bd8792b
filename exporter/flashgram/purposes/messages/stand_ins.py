"""Made-up scraps of what messages hold but a training text lacks.

Links, long numbers and ids are deleted before a model sees them, and most emoji are rare. Letter tables that never
met their like would spend a byte and a half on each of their bytes.
"""

import random
import string
from collections.abc import Callable, Iterator, Sequence

from flashgram.text.corpus import GAP

_FEWEST, _MOST_SHARE = 200, 0.03
_EMOJI_BLOCKS = (range(0x1F300, 0x1F650), range(0x1F680, 0x1F6C6), range(0x1F90C, 0x1FA00), range(0x2600, 0x27C0))
EMOJI = [chr(code) for block in _EMOJI_BLOCKS for code in block]
_SYLLABLES = [consonant + vowel for consonant in "bcdfghklmnprstvw" for vowel in "aeiou"]


def stand_ins(messages: Sequence[str]) -> Iterator[str]:
    """The more was deleted from the messages, the more scraps there are. They are the same on every system."""
    generator = random.Random(1)

    def some(items: Sequence[str], least: int, most: int) -> str:
        """Only random() keeps its stream in all versions of Python."""
        count = least + int(generator.random() * (most - least + 1))
        return "".join(items[int(generator.random() * len(items))] for _ in range(count))

    def link() -> str:
        host = some(["www.", "", ""], 1, 1) + some(_SYLLABLES, 2, 4) + some([".com", ".com", ".org", ".net"], 1, 1)
        return f"https://{host}/{some(_SYLLABLES, 0, 3)}/{some(string.ascii_letters + string.digits, 0, 8)}"

    kinds: list[Callable[[], str]] = [
        link,
        lambda: some(string.digits, 4, 12),
        lambda: f"{some(string.digits, 2, 2)}.{some(string.digits, 4, 7)}",
        lambda: some("0123456789abcdef", 4, 8),
        lambda: some(EMOJI, 1, 3),
        lambda: some(_SYLLABLES, 1, 2) + some("äöüßéèáàíóúñçåøłčš", 1, 1) + some(_SYLLABLES, 0, 1),
    ]
    deletions = sum(GAP in message for message in messages)
    for number in range(_FEWEST + min(deletions, int(_MOST_SHARE * len(messages)))):
        yield f"{GAP} {kinds[number % len(kinds)]()}"
