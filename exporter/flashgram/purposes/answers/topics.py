"""Cut notes into topics, and give each its names, the sentences that answer it best, and its worth."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from enum import IntEnum

import regex

from flashgram.purposes.answers.definitions import ARTICLE, NEEDS_CONTEXT, Candidate, can_stand_alone, score
from flashgram.purposes.answers.wording import WORD, Wording
from flashgram.text.corpus.corpus import GAP, PARAGRAPH, Note, SectionLine
from flashgram.text.corpus.sentences import is_finished, split_sentences
from flashgram.text.privacy.passwords import is_secret

_NUMBERING = regex.compile(r"^(?:\d{12,14}|\d\d?(?:\.\d\d?)*\.?)[ -]+(?=\p{L})|^[^\w¿(\"“]+|[\s:]+$")
_NAME_PARTS = regex.compile(r"(.+?) \((\p{Lu}[\w-]*\p{Lu}s?)\)|(.+?)(?: \(.*\)|: .*)")
_FIRST_ARTICLE = regex.compile(f"^{ARTICLE}")
_MOST_SENTENCES = 5
_SCORE_OF_A_REPLY = 4.0
_TERM_WORTH = 100
"""Of a glossary's entry in a vault, which is about that of a heading with a good answer."""
_TERM_ROW = regex.compile(r"(?P<term>\w[^:.,;!?\t]{0,50}?)(?: ?::? | [-–—=] |\t+)(?P<meaning>\S.*)")
_DEFINED_TERM = regex.compile(
    rf"(?:{ARTICLE})?(?P<term>\w[\w-]*(?: [\w-]+){{0,2}}?) (?:(?:is|are|ist|sind) {ARTICLE}|[—–] это )"
    r"|An? (?P<term>\p{L}[\w-]+) \p{Ll}+[^su]s |Eine? (?P<term>\p{Lu}[\w-]+) \p{Ll}+t "
)
_ROLE_LABEL = regex.compile(r"^(?:[QAF]|Question|Answer|Frage|Antwort|Вопрос|Ответ): ")
_QUESTION_MARKS = ("?", "？")
_LONGEST_TERM, _FEWEST_ENTRIES, _LONGEST_ENTRY, _WRAPPED = 5, 5, 500, range(60, 101)


class Kind(IntEnum):
    """Where a topic was found. The value is its worth: a board with little room takes the titles first."""

    TITLE = 8
    HEADING = 2
    TERM = 1


_LEAST_SCORE = {Kind.TITLE: -2, Kind.HEADING: 1.5, Kind.TERM: 1.5}
"""A note is about its title, so there a weak sentence is still no wrong one."""


@dataclass
class Section:
    names: list[str]
    kind: Kind
    candidates: list[Candidate] = field(default_factory=list)
    size: int = 0
    """How many of those are sentences, and no links or labels."""


@dataclass
class Topic:
    names: list[str]
    """A fortune has none."""
    sentences: list[str]
    """The best first. There are none if the notes have no whole sentence for it."""
    worth: float = math.inf
    """That of a lone list's entries has no limit, so they keep their order."""


class Topics:
    def __init__(self, notes: Sequence[Note], wording: Wording) -> None:
        self._wording = wording
        self._notes = notes
        self._texts = [" ".join(wording.stems(" ".join(line.text for line in note.lines))) for note in self._notes]
        self._notes_with = defaultdict[str, set[int]](set)
        for number, text in enumerate(self._texts):
            for stem in set(text.split()):
                self._notes_with[stem].add(number)

    def found(self) -> list[Topic]:
        """The entries of lists come first. One that repeats a name is that topic's further sentence."""
        listed, sections = dict[str, Topic](), list[Section]()
        for number, note in enumerate(self._notes):
            is_alone = note.is_source or len(self._notes) == 1
            for name, text in (entries := _entries_of(note, is_alone)):
                topic = listed.setdefault(
                    name or text, Topic([name] * bool(name), [], math.inf if is_alone else _TERM_WORTH)
                )
                topic.sentences += [text] * (GAP not in name + text and not is_secret(name, text))
            sections += [] if entries else self._named_sections(note, number)
        return [*listed.values(), *self._topics(sections)]

    def _topics(self, sections: list[Section]) -> Iterator[Topic]:
        """A name goes to the first section that can answer it. Topics with the same answer become one."""
        key, taken, by_answer = self._wording.key, set[frozenset[str]](), dict[str, Topic]()
        uses = Counter(key(section.names[0]) for section in sections if section.kind is not Kind.TITLE)
        for section in sorted(sections, key=lambda section: -section.kind):
            free = {own: name for name in reversed(section.names) if (own := key(name)) not in taken}
            if not free or (section.kind is not Kind.TITLE and uses[key(section.names[0])] > 2):
                continue  # a heading that recurs, such as "Examples", only arranges the notes
            names, scores = sorted(free.values(), key=section.names.index), self._scores(section)
            best = sorted(scores, key=lambda text: -scores[text])[:_MOST_SENTENCES]
            best[1:] = [text for text in best[1:] if scores[text] >= 0]
            if not best or scores[best[0]] < _LEAST_SCORE[section.kind]:
                yield from [Topic(names, [])] * (section.kind is Kind.TITLE)
                continue
            taken.update(free)
            if best[0] in by_answer and can_stand_alone(best[0]):
                by_answer[best[0]].names += names
            else:
                by_answer[best[0]] = Topic(names, best, self._worth(section, max(0, scores[best[0]])))
                yield by_answer[best[0]]

    def _named_sections(self, note: Note, number: int) -> list[Section]:
        """An alias that has a section of its own is left to that, and falls back on the note if that has no answer."""
        title, *others = sections = _sections_of(note)
        for section in sections:
            section.names = self._names(section)
        keys = {self._wording.key(name) for section in others if section.candidates for name in section.names}
        aliases = [name for name in title.names[2:] if self._wording.key(name) not in keys]
        sections.append(Section([name for name in title.names[2:] if name not in aliases], Kind.TERM, title.candidates))
        title.names[2:] = [*aliases, *(self._short_name(title.names[0], number) if title.names else ())]
        return [section for section in sections if section.names]

    def _names(self, section: Section) -> list[str]:
        """Each with its parts, as in "Light-emitting diode (LED)". A clause or "Definition" names no topic."""
        names = [_NUMBERING.sub("", " ".join(name.replace("_", " ").split())) for name in section.names]
        parts = [part for name in names if (match := _NAME_PARTS.fullmatch(name)) for part in match.groups() if part]

        def is_name(name: str) -> bool:
            keywords = self._wording.keywords(name)
            if section.kind is Kind.TERM and not name.endswith(_QUESTION_MARKS):
                is_noun = keywords == WORD.findall(_FIRST_ARTICLE.sub("", name))
                return (
                    bool(keywords)
                    and is_noun
                    and can_stand_alone(f"{name} is what it is")
                    and not NEEDS_CONTEXT.match(name)
                )
            return bool(keywords or section.kind is Kind.TITLE) and GAP not in name and any(map(str.isalnum, name))

        return [name for name in (*names, *parts) if is_name(name)]

    def _short_name(self, name: str, number: int) -> list[str]:
        """The proper name by which a note calls its own topic, such as "Raft" for "Raft consensus algorithm".

        It must stand alone in the note, always with a capital, and be rare in notes that do not name the topic in full.
        """
        wording, notes = self._wording, self._notes_naming(name) | {number}
        text, keywords = " ".join(line.text for line in self._notes[number].lines), wording.keywords(name)
        in_full = self._texts[number].count(" ".join(wording.stems(name)))
        return [
            word
            for word in keywords[: len(keywords) > 1]
            if text.count(word) > in_full
            and word.lower() not in text
            and len(self._notes_with[wording.stem(word)]) <= 2 * len(notes)
        ]

    def _scores(self, section: Section) -> dict[str, float]:
        """Of the sentences that may be its answer. A question's own answer may be as short as "Yes."."""
        wording, name = self._wording, section.names[0]
        names = [stems for name in section.names if (stems := wording.stems(_FIRST_ARTICLE.sub("", name)))]
        scores = {}
        for at, candidate in enumerate(section.candidates):
            text, mentions = candidate.text, list(wording.mentions(candidate.text, names))
            if name.endswith(_QUESTION_MARKS) and not at and is_finished(text) and can_stand_alone(f"so it is {text}"):
                scores[text] = _SCORE_OF_A_REPLY
            elif (mentions or candidate.place < _MOST_SENTENCES or not scores) and can_stand_alone(text):
                keywords = set(map(wording.stem, wording.keywords(text))).difference(*names)
                scores[text] = score(candidate, mentions, len(keywords))
        return {text: points for text, points in scores.items() if not is_secret(name, text)}

    def _worth(self, section: Section, points: float) -> float:
        """People ask for what many notes name and for what a note says much about, and they want a good answer."""
        naming = len(set().union(*map(self._notes_naming, section.names)))
        return section.kind * math.log2(2 + naming) * math.log2(4 + len(section.candidates)) * math.pow(1 + points, 1.3)

    def _notes_naming(self, name: str) -> set[int]:
        stems = self._wording.stems(name)
        with_all = set.intersection(*(self._notes_with[stem] for stem in stems))
        return {number for number in with_all if len(stems) == 1 or " ".join(stems) in self._texts[number]}


def _sections_of(note: Note) -> list[Section]:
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
        if not (before.endswith(_QUESTION_MARKS) and entries[-1][0]):  # else it is the last entry's answer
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
    if (first := next(split_sentences(row))).endswith(_QUESTION_MARKS):
        answer = _ROLE_LABEL.sub("", row[len(first) :].strip() or following)
        return (first, answer) if answer and not answer.endswith(_QUESTION_MARKS) else None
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
