"""What is said in subtitles: SubRip, WebVTT, SubViewer and SubStation Alpha."""

import html
from collections.abc import Iterable, Iterator
from itertools import chain, pairwise

import regex

from flashgram.text.corpus.sentences import is_finished

_TIME = r"(?:\d{1,3}:)?\d{1,2}:\d\d(?:[.,]\d{1,3})?"
_TIMING = regex.compile(rf"\s*{_TIME}(?: *--> *|,){_TIME}")
_DIALOGUE = regex.compile(r"Dialogue:(?:[^,]*+,){9}(?P<text>.*)")
_NOT_SPOKEN = regex.compile(
    r"""
      </?\w[^<>]*+> | \{[^{}]*+\}                  # <i>, <v Ada>, {\an8}
    | \[[^\[\]]*+\] | \([^()]*+\) | [♪♫]           # [door slams]
    """,
    regex.VERBOSE,
)
_SPEAKER = regex.compile(r"\s*+(?P<turn>[-–—]|>>)?\s*+(?P<name>\p{Lu}[\p{Lu}\d .'-]{1,30}:\s*+)?")
_LONGEST_SENTENCE = 300  # characters; automatic captions have no full stops


def is_subtitles(sample: list[str]) -> bool:
    first = [row for row in sample[:20] if row.strip()][:2]
    return any(row.startswith(("WEBVTT", "[Script Info]")) or _TIMING.match(row) for row in first)


def speech(rows: Iterable[str]) -> Iterator[str]:
    """A sentence is joined again, even where it runs on in the next cue."""
    sentence = last_row = ""
    for cue in _cues(rows):
        for index, row in enumerate(html.unescape(_NOT_SPOKEN.sub("", "\n".join(cue))).strip().split("\n")):
            speaker = next(_SPEAKER.finditer(row))
            row = " ".join(row[speaker.end() :].split())
            if not row or (index == 0 and row == last_row):  # rolling captions repeat their last row
                continue
            runs_on = index > 0 or row[0].islower() or sentence.endswith(",")
            is_new_turn = speaker["turn"] or speaker["name"]
            if is_new_turn or not runs_on or is_finished(sentence) or len(sentence) > _LONGEST_SENTENCE:
                yield sentence
                sentence = ""
            sentence, last_row = f"{sentence} {row}".lstrip(), row
    yield sentence


def _cues(rows: Iterable[str]) -> Iterator[list[str]]:
    """The rows from each timing to the next empty row. Headers, notes and cue numbers lie outside them."""
    cue: list[str] | None = None
    for row, following in pairwise(chain(rows, ["", ""])):
        if dialogue := _DIALOGUE.match(row):
            yield regex.split(r"\\[Nn]", dialogue["text"].replace("\\h", " "))
        elif (timing := _TIMING.match(row)) or not row or (_TIMING.match(following) and row.strip().isdigit()):
            yield cue or []
            cue = [] if timing else None
        elif cue is not None:
            cue.append(row)
