"""What is said in subtitles: SubRip, WebVTT, SubViewer and SubStation Alpha."""

import html
from collections import Counter
from collections.abc import Iterable, Iterator

import regex

from flashgram.text.prose import is_finished
from flashgram.text.report import UnreadableError
from flashgram.text.sources.rows.stamps import Names

_START = regex.compile(
    r"WEBVTT|\[Script Info\]|\s*(?P<time>(?:\d{1,3}:)?\d\d?:\d\d(?:[.,]\d{1,3})?)(?: *--> *|,)(?&time)"
)
_UNKNOWN_TO_PYSUBS2 = regex.compile(  # WebVTT's remarks, styles, names of cues and times of words, drawings and styling
    r"(?<=\n\n)(?:(?:NOTE|STYLE|REGION)\b.*+(?:\n.++)*+|.++(?=\n.*-->))|<\d[\d:.]++>"
    r"|\{(?=[^{}]*\\p[1-9])[^{}]*+\}[^{\n]*+|\{(?:[^{}\n]*+\})?"
)
_NOT_SPOKEN = regex.compile(r"</?\w[^<>]*+>|\[[^\[\]]*+\]|\([^()]*+\)|[♪♫]")  # <i>, <v Ada>, [door slams]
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
    return any(map(_START.match, [row for row in sample[:20] if row.strip()][:2]))


def speech(rows: Iterable[str]) -> list[str]:
    """A meeting's transcript names real people, who are taken out as a chat's members are."""
    marked_up = _cues("\n".join(map(str.rstrip, rows)))
    cues = [html.unescape(_NOT_SPOKEN.sub("", cue)).strip().split("\n") for cue in marked_up]
    starts = Counter(name for cue in cues for row in cue if (name := next(_SPEAKER.finditer(row))["name"]))
    is_transcript = 2 * starts.total() > len(cues) > 1
    speakers = {name for name, count in starts.items() if is_transcript or (count > 1 and name.istitle())}
    voices = {cue[3:].partition(">")[0] for cue in marked_up if cue.startswith("<v ")}
    return Names(speakers | voices).deleted_from(list(_sentences(cues, speakers)))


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


def _cues(text: str) -> list[str]:
    import pysubs2  # slow to load, and few sources are subtitles

    form = "ass" if "\nDialogue:" in text else "vtt" if text.lstrip().startswith("WEBVTT") else "srt"  # or SubViewer
    try:
        events = pysubs2.SSAFile.from_string(_UNKNOWN_TO_PYSUBS2.sub("", text), form, keep_html_tags=True)
    except (pysubs2.exceptions.Pysubs2Error, ValueError, IndexError):
        raise UnreadableError("holds subtitles, but is damaged. Save it again from a subtitle editor.") from None
    return [event.plaintext for event in events.get_text_events()]
