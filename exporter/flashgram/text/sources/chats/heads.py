"""The head of a message: a time and a sender, in the forms that apps and regions give them."""

import re
from dataclasses import dataclass

import regex

from flashgram.text.corpus.corpus import GAP
from flashgram.text.corpus.tokenizer import without_invisible

_WORD = r"\p{L}[\p{L}\p{M}.]{0,11}+"
DATE = rf"""
    (?: {_WORD} ,? \s )?                                                              # a weekday
    (?: \d{{1,4}} [./-]\s? \d{{1,2}} [./-]\s? \d{{1,4}} \.?
      | \d{{4}} [年년]\s? \d\d? [月월]\s? \d\d? [日일]
      | (?: {_WORD} \s \d\d? [a-z]{{0,2}} | \d\d? \.? [\s-] (?:de\s)? {_WORD} ) ,? [\s-] (?:de\s)? \d{{4}} )
"""
_DAY = rf"\d\d?[./-]\d\d?\.? | (?: {_WORD}\s\d\d? | \d\d?\s{_WORD} ) (?=,) | (?i:today|yesterday)"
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
_HEAD = regex.compile(
    rf"""
      (?: [\[(] {_STAMP} [\])] :? | {_STAMP} (?: \s[-–—|] | [:;,] )? ) (?: \s++ | $ )     # The time comes first:
      (?: (?P<marked> < [ @+]? (?P<sender> [^<>\s]++ ) > | (?P<sender> {GAP} ) ) :? [ ]   # [10:15] <ada> hello
        | {_SENDER} (?: \s? [:：] (?: \s | $ | (?=\.$) ) | \t )                        # 3/12/31, 10:15 - Ada: hello
      )?                                                                                # or a notice of the app's
    | \[ (?P<sender> [^\[\]]{{1,60}}+ ) \] \s \[ {_STAMP} \] \s                         # [Ada] [10:15] hello
    | (?P<sender> \w [^:\[(]{{0,60}}? )
      (?: ,? \s (?: (?P<marked>\[) | \( ) {_STAMP} [\])] (?: :\s? | \s*$ )                     # Ada, [12.03.2031 10:15]
        | (?: \s—\s | \s\s ) {_STAMP} \s*$ )                                            # Ada — Today at 10:15
    """,
    regex.VERBOSE,
)
_TIME = re.compile(r"[:.h](?:(?<=\d.)|(?<=\d\sh)\s)\d\d")  # 10:15, 10.15 or 10 h 15, sought by the sign, which is quick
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
    seconds: str
    """As in ":07" or ":07.125", if the time has them."""
    own_words: str = ""
    """The end of the row, where an iPhone marks that the app is speaking."""


def head_of(row: str) -> Head | None:
    if not _TIME.search(row, 0, _LONGEST_HEAD):
        return None
    shown = without_invisible(row).lstrip()
    if not (match := _HEAD.match(shown)):
        return None
    text, own_words = shown[match.end() :], ""
    if match["seconds"] and _IPHONES_OWN_WORDS in row:
        pieces = row.split(_IPHONES_OWN_WORDS)
        marked = (without_invisible("".join(pieces[first:])) for first in range(1, min(len(pieces), 9)))
        own_words = next((end for end in marked if text.endswith(end)), "")
    sender, is_distinct = (match["sender"] or "").strip(" <->*"), bool(match["date"] or match["marked"])
    return Head(sender, text.removesuffix(own_words).strip(), is_distinct, match["seconds"] or "", own_words)
