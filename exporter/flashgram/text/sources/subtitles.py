"""What is said in subtitles: SubRip, WebVTT, SubViewer and SubStation Alpha."""

import html
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, pairwise

import regex

from flashgram.text.corpus.sentences import is_finished
from flashgram.text.sources.chats.names import without_names

_TIME = r"(?:\d{1,3}:)?\d{1,2}:\d\d(?:[.,]\d{1,3})?"
_TIMING = regex.compile(rf"\s*{_TIME}(?: *--> *|,){_TIME}")
_DIALOGUE = regex.compile(r"Dialogue:(?:[^,]*+,){9}(?P<text>.*)")
_NOT_SPOKEN = regex.compile(
    r"""
      \{ (?=[^{}]*\\p[1-9]) [^{}]*+ \} [^{]*+      # the outline of a drawing
    | </?\w[^<>]*+> | \{[^{}]*+\}                  # <i>, <v Ada>, {\an8}
    | \[[^\[\]]*+\] | \([^()]*+\) | [♪♫]           # [door slams]
    """,
    regex.VERBOSE,
)
_SPEAKER = regex.compile(
    r"""
    \s*+ (?P<turn> [-–—] | >> )? \s*+
    (?: (?P<role> \p{Lu}[\p{Lu}\d .'-]{1,30} ) : \s*+             # OLD MAN:
      | (?P<name> \p{L} [^:,!?]{1,50} ) : \s++ )?                 # a name, or just the start of a sentence
    """,
    regex.VERBOSE,
)
_LONGEST_SENTENCE = 300  # characters; automatic captions have no full stops


def is_subtitles(sample: list[str]) -> bool:
    first = [row for row in sample[:20] if row.strip()][:2]
    return any(row.startswith(("WEBVTT", "[Script Info]")) or _TIMING.match(row) for row in first)


def speech(rows: Iterable[str]) -> Iterator[str]:
    """A meeting's transcript names real people, who are taken out as a chat's members are."""
    marked_up = ["\n".join(cue) for cue in _cues(rows) if cue]
    cues = [html.unescape(_NOT_SPOKEN.sub("", cue)).strip().split("\n") for cue in marked_up]
    starts = Counter(name for cue in cues for row in cue if (name := next(_SPEAKER.finditer(row))["name"]))
    is_transcript = 2 * starts.total() > len(cues) > 1
    speakers = {name for name, count in starts.items() if is_transcript or (count > 1 and name.istitle())}
    voices = {cue[3:].partition(">")[0] for cue in marked_up if cue.startswith("<v ")}
    return without_names(_sentences(cues, speakers), speakers | voices)


def _sentences(cues: list[list[str]], speakers: set[str]) -> Iterator[str]:
    """A sentence is joined again, even where it runs on in the next cue."""
    sentence = last_row = ""
    for cue in cues:
        for index, row in enumerate(cue):
            speaker = next(_SPEAKER.finditer(row))
            is_named = speaker["name"] in speakers
            row = " ".join(row[speaker.start("name") if speaker["name"] and not is_named else speaker.end() :].split())
            if not row or (index == 0 and row == last_row):  # rolling captions repeat their last row
                continue
            runs_on = index > 0 or row[0].islower() or sentence.endswith(",")
            is_new_turn = speaker["turn"] or speaker["role"] or is_named
            if is_new_turn or not runs_on or is_finished(sentence) or len(sentence) > _LONGEST_SENTENCE:
                yield sentence
                sentence = ""
            sentence, last_row = f"{sentence} {row}".lstrip(), row
    yield sentence


def _cues(rows: Iterable[str]) -> Iterator[list[str]]:
    """The rows from each timing to the next cue's number or name. Headers and notes lie outside them."""
    cue: list[str] | None = None
    follows_blank = False
    for row, following in pairwise(chain(rows, [""])):
        if dialogue := _DIALOGUE.match(row):
            yield dialogue["text"].replace("\\h", " ").replace("\\N", "\\n").split("\\n")
        elif (timing := _TIMING.match(row)) or (follows_blank and row.startswith(("NOTE", "STYLE", "REGION"))):
            yield cue or []
            cue = [] if timing else None
        elif cue is not None and row and not (_TIMING.match(following) and (follows_blank or row.strip().isdigit())):
            cue.append(row)
        follows_blank = not row
    yield cue or []
