"""Take the names of senders and speakers out of what they say."""

import unicodedata
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache

import regex

from flashgram.text.corpus.corpus import GAP
from flashgram.text.corpus.tokenizer import UNSPACED_SCRIPTS, without_invisible

_WORD = regex.compile(r"\p{L}[\p{L}\p{M}]*+")
# In these scripts no space need part a name from what follows it.
_UNSPACED_NAME = regex.compile(rf"(?:{UNSPACED_SCRIPTS}|\p{{Hangul}}){{2,}}")

_NO_NAMES = frozenset(
    """
    the my our your you me we us it is in on at of to for from and or with not no new old all this that everyone
    direct message messages privately group
    der die das den du ich hat hast und von vom aus mein meine gruppe de del la el los las le les et da do di il mi tu
    te se het en un um
    """.split()  # noqa: SIM905
)
"""Words of contacts such as "Tom the Plumber", and of the apps' notices."""
_ALSO_WORDS = frozenset({"will", "may", "can", "an", "so", "he", "am"})
"""Names whose small forms no sentence can do without."""
_DESCRIPTION = regex.compile(r"(?:\(|\b(?:the|from|my|at)\b).*", regex.IGNORECASE)


@dataclass
class Names:
    """Who takes part in a chat, a meeting or a play."""

    members: set[str] = field(default_factory=set)
    """Each word of these goes in any letter case. What only describes one, as in "Ada from Work", needs a capital."""
    groups: set[str] = field(default_factory=set)
    """These words go only where they have a capital."""
    speakers: Counter[str] = field(default_factory=Counter)
    """How often each speaks. They count as members, but for a word such as "King" that the text often uses."""

    def deleted_from(self, rows: list[str]) -> list[str]:
        """The rows with a GAP for each word of a name."""
        everyone = [without_invisible(name) for name in (*self.members, *self._people_among_speakers(rows))]
        if not (capitalized := name_keys([*everyone, *self.groups])):
            return rows
        # Zoom's "From Ada to Ben" describes nobody.
        in_any_case = name_keys(_DESCRIPTION.sub("", name.removeprefix("From ")) for name in everyone) - _ALSO_WORDS
        unspaced = sorted(set(_UNSPACED_NAME.findall(" ".join(everyone))), key=lambda name: (-len(name), name))

        @cache
        def is_name(word: str) -> bool:
            key = _key(word)
            if word.islower():
                return key in in_any_case
            return key in capitalized or (key.removesuffix("s") in in_any_case and len(key) > 4)  # German: Annas Rad

        def without_names(row: str) -> str:
            if any(map(is_name, _WORD.findall(row))):
                row = _WORD.sub(lambda word: GAP if is_name(word[0]) else word[0], row)
            for name in () if row.isascii() else unspaced:
                row = row.replace(name, GAP)
            return row

        return [without_names(without_invisible(row)) for row in rows]

    def _people_among_speakers(self, rows: list[str]) -> list[str]:
        uses = Counter(_WORD.findall(" ".join(rows)) if self.speakers else ())
        words = ((word, turns) for name, turns in self.speakers.items() for word in _WORD.findall(name))
        return [word for word, turns in words if uses[word.lower()] <= max(3, turns / 4) and uses[word] <= 3 * turns]


def is_name_like(sender: str) -> bool:
    """Whether what stands before a colon may be a name, and is not the start of a sentence."""
    return sum(word.islower() and word not in _NO_NAMES for word in sender.split()) <= 2


def may_be_name(row: str) -> bool:
    """Whether a row with nothing to mark it as one may be a name: one word, or a few with capitals."""
    words = row.partition(" (")[0].split()
    is_short = len(words) == 1 or (0 < len(words) <= 4 and not any(word.islower() for word in words))
    return is_short and not row.endswith((".", ",", "!", "?", "。")) and any(map(str.isalpha, row))


def names_in_notice(notice: str) -> list[str]:
    """Members who never write are only named in notices, as in "Ada added Ben"."""
    if ". " in notice:  # the app explains itself
        return []
    notice = regex.split('["“„«:]', notice)[0]  # a group's subject follows
    return [
        *(word for word in _WORD.findall(notice) if word.istitle()),
        *regex.findall(r"(?<=\b(?:added|removed) ).+|^.+(?= (?:added|joined|left)\b)", notice),
    ]


def name_keys(names: Iterable[str]) -> set[str]:
    return {_key(word) for name in names for word in _WORD.findall(name) if len(word) > 1} - _NO_NAMES


def _key(word: str) -> str:
    """The same for José, JOSE and a name in ornamental letters."""
    letters = unicodedata.normalize("NFKD", word).casefold().replace("ı", "i")
    return "".join(letter for letter in letters if not "\u0300" <= letter <= "\u036f")
