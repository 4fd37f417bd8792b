"""Cut a note into what may be topics: itself, its headings, its terms and its questions."""

from dataclasses import dataclass, field
from enum import IntEnum

import regex

from flashgram.purposes.answers.definitions import ARTICLE, Candidate, can_stand_alone
from flashgram.text.corpus.corpus import GAP, PARAGRAPH, Note, SectionLine
from flashgram.text.corpus.sentences import is_finished, split_sentences

_TERM_ROW = regex.compile(r"(?P<term>\w[^:.,;!?\t]{0,50}?)(?: ?::? | [-–—=] |\t+)(?P<meaning>\S.*)")
_DEFINED_TERM = regex.compile(
    rf"(?:{ARTICLE})?(?P<term>\w[\w-]*(?: [\w-]+){{0,2}}?) (?:(?:is|are|ist|sind) {ARTICLE}|[—–] это )"
    r"|An? (?P<term>\p{L}[\w-]+) \p{Ll}+[^su]s |Eine? (?P<term>\p{Lu}[\w-]+) \p{Ll}+t "
)
_ROLE_LABEL = regex.compile(r"^(?:[QAF]|Question|Answer|Frage|Antwort|Вопрос|Ответ): ")
QUESTION_MARKS = ("?", "？")
_LONGEST_TERM, _FEWEST_ENTRIES, _LONGEST_ENTRY, _WRAPPED = 5, 5, 500, range(60, 101)


class Kind(IntEnum):
    """Where a topic was found. The value is its worth: a board with little room takes the titles first."""

    TITLE = 8
    HEADING = 2
    TERM = 1


@dataclass
class Section:
    names: list[str]
    kind: Kind
    candidates: list[Candidate] = field(default_factory=list)
    size: int = 0
    """How many of those are sentences, and no links or labels."""


def sections_of(note: Note) -> list[Section]:
    """The first is the note itself. A heading's section holds its subsections."""
    lines = _paragraphs(note.lines)
    sections = [Section(note.names if GAP not in "".join(note.names) else [], Kind.TITLE)]
    around = {0: sections[0]}  # the open sections, by their depth
    for line, following in zip(lines, [*lines[1:], SectionLine("", 0)], strict=False):
        if line.depth < PARAGRAPH:
            around = {depth: section for depth, section in around.items() if depth < line.depth}
            sections.append(around.setdefault(line.depth, Section([line.text], Kind.HEADING)))
        else:
            for sentence in map(str.strip, split_sentences(line.text)):
                is_whole = can_stand_alone(sentence)
                for section in around.values():
                    section.candidates.append(Candidate(sentence, section.size, line.depth > PARAGRAPH + 1))
                    section.size += is_whole or GAP in sentence.strip(GAP)
                if term := _DEFINED_TERM.match(sentence):
                    sections.append(Section([term["term"]], Kind.TERM, [Candidate(sentence, 2)]))
            if pair := _pair(line.text, following.text if following.depth >= PARAGRAPH else ""):
                sections.append(Section([pair[0]], Kind.TERM, [Candidate(next(split_sentences(pair[1])), 0)]))
    return sections


def entries_of(note: Note, is_alone: bool) -> list[tuple[str, str]]:
    """The topics and answers of a deck of cards or a glossary, or the fortunes of a file that stands alone.

    A note with headings or long paragraphs has no entries, and neither has one that is about its title.
    """
    if note.is_deck:
        return [(topic, answer) for topic, _, answer in (line.text.partition("\t") for line in note.lines)]
    rows = [line.text for line in _paragraphs(note.lines) if line.depth >= PARAGRAPH and line.text != GAP]
    has_headings = any(line.depth < PARAGRAPH for line in note.lines[1:])
    if has_headings or 20 * sum(len(row) > _LONGEST_ENTRY for row in rows) > len(rows):
        return []
    entries: list[tuple[str, str]] = []
    for before, row, following in zip(["", *rows], rows, [*rows[1:], ""], strict=False):
        if not (before.endswith(QUESTION_MARKS) and entries[-1][0]):  # else it is the last entry's answer
            entries.append(_pair(row, following) or ("", row))
    pairs = [entry for entry in entries if entry[0]]
    if not is_alone:
        return pairs if len(pairs) >= max(_FEWEST_ENTRIES, 0.8 * len(entries)) else []
    if 2 * len(pairs) > len(entries):
        return entries
    is_on_its_title = len(rows) < _FEWEST_ENTRIES or any(name.lower() in rows[0].lower() for name in note.names)
    return [] if note.names and is_on_its_title else [("", row) for row in dict.fromkeys(rows)]


def _pair(row: str, following: str) -> tuple[str, str] | None:
    """A term with its meaning, or a question with its answer, which may stand in the following row."""
    row = _ROLE_LABEL.sub("", row)
    if (first := next(split_sentences(row))).endswith(QUESTION_MARKS):
        answer = _ROLE_LABEL.sub("", row[len(first) :].strip() or following)
        return (first, answer) if answer and not answer.endswith(QUESTION_MARKS) else None
    term = _TERM_ROW.fullmatch(row)
    return (term["term"], term["meaning"]) if term and len(term["term"].split()) <= _LONGEST_TERM else None


def _paragraphs(lines: list[SectionLine]) -> list[SectionLine]:
    """A line that stops in the middle of a sentence is joined with the next."""
    joined: list[SectionLine] = []
    for line in lines:
        text, last = line.text.strip(), joined[-1].text if joined else ""
        if line.continues and not is_finished(last) and (text[:1].islower() or len(last) in _WRAPPED):
            joined[-1] = joined[-1]._replace(text=f"{last} {text}")
        else:
            joined.append(line._replace(text=text))
    return joined
