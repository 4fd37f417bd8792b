"""Cut notes into topics, and give each its names, the sentences that answer it best, and its worth."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from enum import IntEnum
from itertools import pairwise
from typing import NamedTuple

import regex

from flashgram.purposes.answers.definitions import (
    ARTICLE,
    QUESTION_MARKS,
    Sentence,
    Wording,
    can_stand_alone,
    is_term,
    sentence_scores,
)
from flashgram.text.corpus import GAP, PARAGRAPH, Note, SectionLine
from flashgram.text.privacy.passwords import is_secret
from flashgram.text.prose import is_finished, split_sentences

_NUMBERING = regex.compile(r"^(?:\d{12,14}|\d\d?(?:\.\d\d?)*\.?)[ -]+(?=\p{L})|^[^\w¿(\"“]+|[\s:]+$")
_NAME_PARTS = regex.compile(r"(.+?) \((\p{Lu}[\w-]*\p{Lu}s?)\)|(.+?)(?: \(.*\)|: .*)")
_MOST_SENTENCES = 5
_TERM_WORTH = 100
"""Of a glossary's entry in a vault, which is about that of a heading with a good answer."""
_TERM_ROW = regex.compile(r"(?P<term>\w[^:.,;!?\t]{0,50}?)(?: ?::? | [-–—=] |\t+)(?P<meaning>\S.*)")
_DEFINED_TERM = regex.compile(
    rf"(?:{ARTICLE})?(?P<term>\w[\w-]*(?: [\w-]+){{0,2}}?) (?:(?:is|are|ist|sind) {ARTICLE}|[—–] это )"
    r"|An? (?P<term>\p{L}[\w-]+) \p{Ll}+[^su]s |Eine? (?P<term>\p{Lu}[\w-]+) \p{Ll}+t "
)
_ROLE_LABEL = regex.compile(r"^(?:[QAF]|Question|Answer|Frage|Antwort|Вопрос|Ответ): ")
_MOST_WORDS_IN_A_TERM, _FEWEST_ENTRIES, _LONGEST_ENTRY = 5, 5, 500
_WRAPPED = range(60, 101)
"""A line of such a length was probably broken by an editor."""


class Kind(IntEnum):
    """Where a topic was found. The value is its worth: a board with little room takes the titles first."""

    TITLE = 8
    HEADING = 2
    TERM = 1


_LEAST_SCORE = {Kind.TITLE: -2, Kind.HEADING: 1.5, Kind.TERM: 1.5}
"""A note is about its title, so there a weak sentence is still no wrong one."""


class Section(NamedTuple):
    """A part of a note that may become a topic."""

    names: list[str]
    kind: Kind
    sentences: list[Sentence]
    place: int = 0
    """Of its first sentence. One from the middle of a note is less likely a definition."""


class Topic(NamedTuple):
    names: list[str]
    """A fortune has none."""
    sentences: list[str]
    """The best first. There are none if the notes have no whole sentence for it."""
    worth: float = math.inf
    """That of a lone list's entries has no limit, so they keep their order."""


class Topics:
    def __init__(self, notes: Sequence[Note], wording: Wording) -> None:
        self._notes, self._wording = notes, wording
        self._texts = [" ".join(line.text for line in note.lines) for note in notes]
        self._stemmed = [" ".join(wording.stems(text)) for text in self._texts]
        self._notes_with = defaultdict[str, set[int]](set)
        for number, text in enumerate(self._stemmed):
            for stem in set(text.split()):
                self._notes_with[stem].add(number)

    def found(self) -> list[Topic]:
        """The entries of lists come first. One that repeats a name is that topic's further sentence."""
        listed, sections = dict[str, Topic](), list[Section]()
        for number, note in enumerate(self._notes):
            is_alone = note.is_source or len(self._notes) == 1
            if not (entries := _entries_of(note, is_alone)):
                sections += self._named_sections(note, number)
            for name, text in entries:
                worth = math.inf if is_alone else _TERM_WORTH
                topic = listed.setdefault(name or text, Topic([name] if name else [], [], worth))
                if GAP not in name + text and not is_secret(name, text):
                    topic.sentences.append(text)
        return [*listed.values(), *self._topics(sections)]

    def _topics(self, sections: list[Section]) -> Iterator[Topic]:
        """A name goes to the first section that can answer it. Topics with the same answer become one."""
        key, taken, by_answer = self._wording.key, set[frozenset[str]](), dict[str, Topic]()
        uses = Counter(key(section.names[0]) for section in sections if section.kind is not Kind.TITLE)
        for section in sorted(sections, key=lambda section: -section.kind):
            free = {key(name): name for name in reversed(section.names) if key(name) not in taken}
            if not free or (section.kind is not Kind.TITLE and uses[key(section.names[0])] > 2):
                continue  # a heading that recurs, such as "Examples", only arranges the notes
            names = sorted(free.values(), key=section.names.index)
            scores = sentence_scores(section.names, section.sentences, section.place, self._wording)
            if not scores or max(scores.values()) < _LEAST_SCORE[section.kind]:
                if section.kind is Kind.TITLE:
                    yield Topic(names, [])
                continue
            taken.update(free)
            best, *further = sorted(scores, key=lambda text: -scores[text])[:_MOST_SENTENCES]
            if best in by_answer and can_stand_alone(best):
                by_answer[best].names.extend(names)
            else:
                sentences = [best, *(text for text in further if scores[text] >= 0)]
                by_answer[best] = Topic(names, sentences, self._worth(section, max(0, scores[best])))
                yield by_answer[best]

    def _named_sections(self, note: Note, number: int) -> list[Section]:
        """An alias that has a section of its own is left to that, and falls back on the note if that has no answer."""
        title, *others = (section._replace(names=self._names(section)) for section in _sections_of(note))
        keys = {self._wording.key(name) for section in others if section.sentences for name in section.names}
        left = [alias for alias in title.names[2:] if self._wording.key(alias) in keys]
        title.names[2:] = [alias for alias in title.names[2:] if alias not in left]
        if title.names and (short := self._short_name(title.names[0], number)):
            title.names.append(short)
        return [section for section in (title, *others, Section(left, Kind.TERM, title.sentences)) if section.names]

    def _names(self, section: Section) -> list[str]:
        """Each with its parts, as in "Light-emitting diode (LED)"."""
        names = [_NUMBERING.sub("", " ".join(name.replace("_", " ").split())) for name in section.names]
        parts = [part for name in names if (match := _NAME_PARTS.fullmatch(name)) for part in match.groups() if part]
        return [name for name in (*names, *parts) if self._is_name(name, section.kind)]

    def _is_name(self, name: str, kind: Kind) -> bool:
        """A clause names no topic, and neither does a heading without a keyword, such as "Definition"."""
        if kind is Kind.TERM and not name.endswith(QUESTION_MARKS):
            return is_term(name, self._wording)
        is_readable = GAP not in name and any(map(str.isalnum, name))
        return is_readable and (kind is Kind.TITLE or bool(self._wording.keywords(name)))

    def _short_name(self, name: str, number: int) -> str | None:
        """The proper name by which a note calls its own topic, such as "Raft" for "Raft consensus algorithm".

        It must stand alone in the note, always with a capital, and be rare in notes that do not name the topic in full.
        """
        if len(keywords := self._wording.keywords(name)) < 2:
            return None
        word, text = keywords[0], self._texts[number]
        stands_alone = text.count(word) > self._stemmed[number].count(" ".join(self._wording.stems(name)))
        is_rare = len(self._notes_naming(word)) <= 2 * len(self._notes_naming(name) | {number})
        return word if stands_alone and word.lower() not in text and is_rare else None

    def _worth(self, section: Section, points: float) -> float:
        """People ask for what many notes name and for what a note says much about, and they want a good answer."""
        naming = len(set().union(*map(self._notes_naming, section.names)))
        return section.kind * math.log2(2 + naming) * math.log2(4 + len(section.sentences)) * math.pow(1 + points, 1.3)

    def _notes_naming(self, name: str) -> set[int]:
        stems = self._wording.stems(name)
        with_all = set.intersection(*(self._notes_with[stem] for stem in stems))
        return {number for number in with_all if len(stems) == 1 or " ".join(stems) in self._stemmed[number]}


def _sections_of(note: Note) -> list[Section]:
    """The first is the note itself. A heading's section holds its subsections."""
    lines = _paragraphs(note.lines)
    sections = [Section(note.names if GAP not in "".join(note.names) else [], Kind.TITLE, [])]
    around, heading = {0: sections[0]}, ""  # the open sections, by their depth
    for line, following in pairwise([*lines, SectionLine("", 0)]):
        if line.depth < PARAGRAPH:
            around = {depth: section for depth, section in around.items() if depth < line.depth}
            sections.append(around.setdefault(line.depth, Section([line.text], Kind.HEADING, [])))
            heading = line.text
            continue
        for text in map(str.strip, split_sentences(line.text)):
            for depth, section in around.items():
                subheading = heading if depth < max(around) else ""
                section.sentences.append(Sentence(text, line.depth > PARAGRAPH + 1, subheading))
            if term := _DEFINED_TERM.match(text):
                sections.append(Section([term["term"]], Kind.TERM, [Sentence(text)], place=2))
        if pair := _pair(line.text, following.text if following.depth >= PARAGRAPH else ""):
            sections.append(Section([pair[0]], Kind.TERM, [Sentence(next(split_sentences(pair[1])))]))
    return sections


def _entries_of(note: Note, is_alone: bool) -> list[tuple[str, str]]:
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
        is_an_answer = before.endswith(QUESTION_MARKS) and entries[-1][0]  # and so part of the last entry
        if not is_an_answer:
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
    return (term["term"], term["meaning"]) if term and len(term["term"].split()) <= _MOST_WORDS_IN_A_TERM else None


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
