"""The heads of rows: dates, times and senders, as apps and regions write them. A sender's name goes everywhere."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache

import regex

from flashgram.text.corpus import GAP
from flashgram.text.privacy import labels
from flashgram.text.privacy.passwords import is_secret
from flashgram.text.tokenizer import UNSPACED_SCRIPTS, without_invisible

_NAME = regex.compile(r"\p{L}[\p{L}\p{M}]*+")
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
            if any(map(is_name, _NAME.findall(row))):
                row = _NAME.sub(lambda word: GAP if is_name(word[0]) else word[0], row)
            for name in () if row.isascii() else unspaced:
                row = row.replace(name, GAP)
            return row

        return [without_names(without_invisible(row)) for row in rows]

    def _people_among_speakers(self, rows: list[str]) -> list[str]:
        uses = Counter(_NAME.findall(" ".join(rows)) if self.speakers else ())
        words = ((word, turns) for name, turns in self.speakers.items() for word in _NAME.findall(name))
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
        *(word for word in _NAME.findall(notice) if word.istitle()),
        *regex.findall(r"(?<=\b(?:added|removed) ).+|^.+(?= (?:added|joined|left)\b)", notice),
    ]


def name_keys(names: Iterable[str]) -> set[str]:
    return {_key(word) for name in names for word in _NAME.findall(name) if len(word) > 1} - _NO_NAMES


def _key(word: str) -> str:
    """The same for José, JOSE and a name in ornamental letters."""
    letters = unicodedata.normalize("NFKD", word).casefold().replace("ı", "i")
    return "".join(letter for letter in letters if not "\u0300" <= letter <= "\u036f")


_WORD = r"\p{L}[\p{L}\p{M}.]{0,11}+"
DATE = rf"""
    (?: {_WORD} ,? \s )?                                                              # a weekday
    (?: \d{{1,4}} [./-]\s? \d{{1,2}} [./-]\s? \d{{1,4}} \.? | \d\d?-\p{{L}}{{3}}-\d\d \b
      | \d{{4}} [年년]\s? \d\d? [月월]\s? \d\d? [日일]
      | (?: {_WORD} \s \d\d? [a-z]{{0,2}} | \d\d? \.? [\s-] (?:de\s)? {_WORD} ) ,? [\s-] (?:de\s)? \d{{4}} )
"""
_DAY = rf"\d\d?[./月월-]\s?\d\d?[.日일]? | (?: {_WORD}\s\d\d? | \d\d?\s{_WORD} ) (?=,) | (?i:today|yesterday)"
# PM, p. m., nachm., da tarde, 下午. Only a form of AM or PM may stand right before a name.
_HALF_OF_DAY = rf"(?: [AaPp]\.?\s?[Mm]\b\.? | {_WORD} (?:\s{_WORD})? (?= [\]),] | \s[-–]\s ) )"
_CLOCK = r"\d\d? (?: : | (?(date) (?:\.|\sh\s) | (?!) ) ) \d\d (?P<seconds> [:.]\d\d (?:[.,]\d{1,9})? )?+"
_STAMP = rf"""
    (?: (?P<date> {DATE} (?:\s\p{{L}}\.)? | {_DAY} ) (?: [,،]? \s{{1,2}} (?:[-–]\s)? | T )
        (?: {_WORD} \s? ){{0,2}}?                                                     # at, klo, 下午
      | 오[전후]\s | [上下]午 | 午[前後] )?
    {_CLOCK} (?: Z | \s?[+-]\d\d:?\d\d | \s?UTC )? (?: \s? {_HALF_OF_DAY} )?
    (?: ,? \s (?P<date> (?=\d) {DATE} | \d\d?/\d\d? ) )?
"""
_SENDER = r"""(?P<sender> (?: [^:\t"“„«] | ["“„«] [^:"“”»]{1,30}+ ["“”»] ){1,100}? )"""
_HEAD = rf"""
      (?: [\[(] {_STAMP} [\])] :? | {_STAMP} (?: \s[-–—|] | [:;,] )? ) (?: \s++ | $ )     # The time comes first:
      (?: (?P<marked> < [ @+]? (?P<sender> [^<>\s]++ ) > | (?P<sender> {GAP} ) ) :? [ ]   # [10:15] <ada> hello
        | {_SENDER} (?: \s? [:：] (?: \s | $ | (?=\.$) | (?<=：) ) | \t )               # 3/12/31, 10:15 - Ada: hello
      )?                                                                                # or a notice of the app's
    | \[ (?P<sender> [^\[\]]{{1,60}}+ ) \] \s \[ {_STAMP} \] \s                         # [Ada] [10:15] hello
    | (?P<sender> \w [^:\[(]{{0,60}}? )
      (?: ,? \s (?: (?P<marked>\[) | \( ) {_STAMP} [\])] (?: :\s? | \s*$ )                     # Ada, [12.03.2031 10:15]
        | (?: \s—\s | \s\s | (?<= ^(?:\s?\p{{Lu}}\p{{Ll}}+){{2,3}} ) \s ) {_STAMP} \s*$ )  # Ada Quill — Today at 10:15
"""
_LOOSE_HEAD = rf"""
    # A date alone, with a sign after it that parts it from the text:
      \W{{0,3}} {DATE} (?: \W*$ | [\])]? (?: \s?[-–—:|] \s+ | \t ) | (?<=\d{{4}}[./-][\d./-]+|[./-]\d{{4}}) \]? \s+ )
    # Or all up to a time that has a year or seconds, if it ends the row or has no words of a sentence before it:
    | (?: (?P<sender> \p{{L}}+ (?:\s\p{{Lu}}\p{{L}}+){{0,2}} ) (?= \s[-–|(\[] | \t ) )?
      (?P<minute> .{{0,120}}? (?: \d{{4}} | \d[./-]\d\d?[./-]\d\d | (?=\d\d:\d\d:) ) .{{0,12}}? (?<![\d.]) \d\d?:\d\d )
      (?P<seconds> :\d\d )? (?: \s? (?: [AaPp][Mm] | [A-Z]{{3,4}} | [-+]?\d{{4}} ) \b )*+
      (?: (?<=\d{{4}}.*) [^\w.!?]*+ $ | (?<! \b\p{{Ll}}{{2,}} \s (?: \p{{L}} | \d+:\d\d:\d\d \b ) .* ) [^\w"'“„]++ )
"""
_ADDED_BY_APP = regex.compile(r"(?P<mention>@\u2068[^\u2068\u2069]*+\u2069)| \u200e?<\p{L}[\p{L} ]{8,50}\.?>$")
_TIME = re.compile(r"[:.h](?:(?<=\d.)|(?<=\d\sh)\s)\d\d")  # 10:15, 10.15 or 10 h 15, sought by the sign, which is quick
_MAY_HOLD_DATE = re.compile(r"\d(?:\d{3}|[./:-] ?\d\d?[./:-] ?\d)")
_LONGEST_HEAD = 160
_IPHONES_OWN_WORDS = "\u200e"


@dataclass
class Head:
    sender: str
    """Empty in a notice, and in a row of a log or a diary."""
    text: str
    """The rest of the row."""
    is_distinct: bool
    """Whether it has a date, a <nickname> or a name before brackets. A bare time may be an agenda's or a verse's."""
    minute: str = ""
    """If the time has seconds, all of the stamp before them."""
    own_words: str = ""
    """The end of the row, where an iPhone marks that the app is speaking."""


@cache
def compiled(pattern: str) -> regex.Pattern[str]:
    """On first use, since these patterns are slow to compile and most notes need none."""
    return regex.compile(pattern, regex.VERBOSE)


def has_time(row: str) -> bool:
    return _TIME.search(row, 0, _LONGEST_HEAD) is not None


def head_of(row: str) -> Head | None:
    if not has_time(row):
        return None
    row = without_additions(row)
    shown = without_invisible(row).lstrip()
    if not (match := compiled(_HEAD).match(shown)):
        return None
    text, own_words = shown[match.end() :], ""
    if match["seconds"] and _IPHONES_OWN_WORDS in row:
        pieces = row.split(_IPHONES_OWN_WORDS)
        marked = (without_invisible("".join(pieces[first:])) for first in range(1, min(len(pieces), 9)))
        own_words = next((end for end in marked if text.endswith(end)), "")
    sender, text = (match["sender"] or "").strip(" <->*"), text.removesuffix(own_words).strip()
    if not is_name_like(sender) or (labels.may_hold_one(sender) and is_secret(sender, text)):
        sender, text = "", f"{sender}: {text}"
    if not sender and text.startswith("(") and text.endswith(")"):  # (Read by you after 1 minute)
        text = ""
    minute = shown[: match.start("seconds")] if match["seconds"] else ""
    return Head(sender, text, bool(match["date"] or match["marked"]), minute, own_words)


def loose_head_of(row: str) -> Head | None:
    """A date without a time, or a time with its date in any other form. Only one that recurs is taken off."""
    if not _MAY_HOLD_DATE.search(row, 0, _LONGEST_HEAD) or not (match := compiled(_LOOSE_HEAD).match(row)):
        return None
    return Head(match["sender"] or "", row[match.end() :], True, match["minute"] if match["seconds"] else "")


def without_additions(row: str) -> str:
    """Without what the app has added: an @mention, and a remark such as <This message was edited>."""
    if "<" not in row and "\u2068" not in row:
        return row
    return _ADDED_BY_APP.sub(lambda added: GAP if added["mention"] else "", row.rstrip())
