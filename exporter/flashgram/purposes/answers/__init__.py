"""A model that holds sentences of the notes whole, and answers with them."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import islice
from typing import ClassVar

import regex

from flashgram.boards import ExtraCode
from flashgram.fit.material import LeftOut, fits_a_board
from flashgram.fit.options import FitOptions
from flashgram.fit.sources import Basis, Source
from flashgram.image.answers import START_ROLE, has_space, pack_answers, read_cards, tag_of
from flashgram.image.asking_words import pack_asking_words
from flashgram.image.layout import (
    END_ROLE,
    FIRST_SENTENCE,
    FLIP_CAPITAL,
    FLIP_SPACE,
    FURTHER_SENTENCE,
    MAX_CLASS_WORDS,
    MAX_CLASSES,
    UNKNOWN_ROLE,
    Contents,
    PurposeName,
    Section,
    WordClass,
)
from flashgram.image.letters import pack_alphabet, plain_letter
from flashgram.image.spelling import is_capital
from flashgram.image.writer import pack
from flashgram.model import Sampling
from flashgram.purposes.answers.definitions import WORD, Wording
from flashgram.purposes.answers.topics import Topic, Topics
from flashgram.purposes.purpose import Fitted, Purpose, Summary, common_summary
from flashgram.reference.answers import answer_parts
from flashgram.reference.consoles import AnswersConsole
from flashgram.reporting import FlashgramError, Progress, counted, first_few
from flashgram.runtime.model import ImageModel
from flashgram.text.prose import Role, role_of
from flashgram.text.tokenizer import Splitting, fold

ANSWERS_FILE = "answers.txt"


class Answers(Purpose):
    name = PurposeName.ANSWERS
    keeps_notes = True
    console = AnswersConsole
    refusals: ClassVar = {
        basis: f"Answers are whole sentences, and {basis.value} has none. Name your notes, or a table of two columns."
        for basis in (Basis.TRAINED_MODEL, Basis.WORD_LIST)
    }
    unused_options = ("order", "top_k", "longest_phrase", "vocab", "classes", "weights", "tokenized")
    extra_code = ExtraCode(in_console=-3_900, in_examples=-3_000)  # it needs none of the code that samples words
    trial_command = "flashgram generate {} --count 5"

    def _fit(self, source: Source, options: FitOptions, progress: Progress) -> Fitted:
        notes = source.text.notes if source.text else []
        progress("Choosing the answers", 0, 1)
        texts = (text for note in notes for text in (*note.names, *(line.text for line in note.lines)))
        wording = Wording(" ".join(texts))
        topics = Topics(notes, wording).found()
        deck = Deck(topics, wording, options.keep)
        if not deck.topics:
            raise FlashgramError(
                "The text has nothing to answer from: no title, heading or question with a whole sentence under it.\n"
                "Give it notes, rows such as 'term: meaning', a table of two columns, or a fortune on each row."
            )
        model = ImageModel(deck.fitted(options.budget))
        progress("Choosing the answers", 1, 1)
        known = {wording.key(name) for topic in deck.topics for name in topic.names}
        cards = read_cards(model.reader.contents)
        summary = replace(
            common_summary(model, LeftOut(0, 0, [])),
            topics=len(cards),
            sentences=sum(len(card.sentences) for card in cards),
            topics_without_room=len(deck.topics) - len(cards),
            topics_without_answer=len(topics) - len(deck.topics),
            unknown_topics=[entry for entry in options.keep if wording.key(entry) not in known],
            samples=[line.continuation for line in islice(model.generate("", Sampling()), min(3, len(cards)))],
        )
        return Fitted(model, summary, list(self._describe(summary)))

    def _describe(self, summary: Summary) -> Iterator[str]:
        yield (
            f"This model quotes your notes word for word, rare words included. {ANSWERS_FILE} lists them:\n"
            f"{counted(summary.sentences, 'sentence')} on {counted(summary.topics, 'topic')}."
        )
        if summary.topics_without_room:
            yield f"{counted(summary.topics_without_room, 'topic')} did not fit. --keep puts some first."
        if summary.topics_without_answer:
            yield f"Left out {counted(summary.topics_without_answer, 'topic')} with a secret or no whole sentence."
        if summary.unknown_topics:
            yield f"There is no answer for these topics of --keep: {first_few(summary.unknown_topics)}"
        yield from ("It answers:", *(f"  {line}" for line in summary.samples))

    def listings(self, model: ImageModel) -> dict[str, bytes]:
        """Each topic with its sentence. Its other names and sentences are indented below."""
        lines = []
        for names, (first, *further) in read_cards(model.reader.contents):
            lines.append(b"".join(answer_parts(names[0] if names else None, first)))
            lines += [b"  " + sentence.text for sentence in further]
            if len(names) > 1:
                lines.append(b"  Also called: " + b"; ".join(name.text for name in names[1:]))
        return {ANSWERS_FILE: b"".join(line + b"\n" for line in lines)}


_TOKEN = regex.compile(rf"( ?)({WORD.pattern}|[^\s\p{{Cc}}])", regex.V1)
_MOST_CODES, _MOST_CARDS = 255, 60_000
_FULL = 0.997
"""An image that takes this share of the budget ends the search."""
_BYTES_A_CARD, _BYTES_A_TOKEN, _BYTES_A_LETTER = 55, 1.5, 0.65
"""On average."""


class Deck:
    """Topics in the order in which they get room: those of --keep, and then by their worth for each byte."""

    def __init__(self, topics: Sequence[Topic], wording: Wording, keep: Sequence[str] = ()) -> None:
        self._wording, self._tokens = wording, cache(lambda text: list(self._split(text)))
        self._uses = Counter(
            token for topic in topics for text in topic.sentences for _, token in _TOKEN.findall(text)[1:]
        )
        storable = (topic._replace(sentences=list(filter(self._fits_a_record, topic.sentences))) for topic in topics)
        topics = [topic for topic in storable if topic.sentences and all(map(self._fits_a_record, topic.names))]
        sharers = Counter(word for topic in topics for word in self._words(topic))
        places = {key: place for place, key in enumerate(dict.fromkeys(map(wording.key, keep)))}

        def rank(topic: Topic) -> tuple[int, float]:
            place = min((places.get(wording.key(name), len(keep)) for name in topic.names), default=len(keep))
            # The topics that use a word share the cost of its spelling.
            size = sum(_BYTES_A_TOKEN + _BYTES_A_LETTER * len(word) / sharers[word] for word in self._words(topic))
            return place, -topic.worth / size

        self.topics = sorted(topics, key=rank)[:_MOST_CARDS]

    def fitted(self, budget: int) -> bytes:
        """Each topic's best sentence comes first, and then further ones.

        Only a packed image tells its size, so each try scales the number of sentences by how far it was off.
        """
        rounds = range(max(len(topic.sentences) for topic in self.topics))
        queue = [number for n in rounds for number, topic in enumerate(self.topics) if n < len(topic.sentences)]
        fits, too_many, aim, best = 0, len(queue) + 1, budget // _BYTES_A_CARD, b""
        while too_many - fits > 1 and len(best) <= _FULL * budget:
            count = min(max(aim, fits + 1), too_many - 1)
            contents = self._contents(Counter(queue[:count]))
            if len(contents.classes) > MAX_CLASSES:
                too_many, aim = count, count * 9 // 10
                continue
            if len(image := pack(contents)) <= budget:
                fits, best = count, image
            else:
                too_many = count
            aim = count * budget // len(image)
        if not best:
            raise FlashgramError(f"Not even one answer fits into {budget:,} bytes. Raise --budget.")
        return best

    def _split(self, text: str) -> Iterator[tuple[bytes, str]]:
        """Each word as it is stored, after the codes that correct its space and its capital."""
        role_before = START_ROLE
        for space, token in _TOKEN.findall(" ".join(text.split())):
            for piece in [token] if fits_a_board(token) else regex.findall(".{1,7}", token):
                # A word is stored without its capital, unless it mostly has one inside a sentence.
                lower = fold(piece[0]) + piece[1:]
                gets_capital = is_capital(piece[0]) and self._uses[lower] >= self._uses[piece]
                word = lower if gets_capital else piece
                flips = [FLIP_SPACE] if bool(space) != has_space(role_before, _role(word)) else []
                if word[0].islower() and gets_capital != bool(role_before & Role.STOP.value):
                    flips.append(FLIP_CAPITAL)
                yield bytes(flips), word
                space, role_before = "", _role(word)

    def _words(self, topic: Topic) -> list[str]:
        return [word for text in (*topic.names, topic.sentences[0]) for _, word in self._tokens(text)]

    def _fits_a_record(self, text: str) -> bool:
        return bool(WORD.search(text)) and sum(len(flips) + 2 for flips, _ in self._tokens(text)) <= _MOST_CODES

    def _contents(self, sentences: Counter[int]) -> Contents:
        """`sentences` says by a topic's number how many of its sentences are stored."""
        records = []
        for number, count in sentences.items():
            names, (first, *further), _ = self.topics[number]
            records += [(self._tag(name), name) for name in names]
            records += [(FIRST_SENTENCE, first), *((FURTHER_SENTENCE, text) for text in further[: count - 1])]
        counts = Counter(word for _, text in records for _, word in self._tokens(text))
        classes = [WordClass(END_ROLE, [""], [(1, 256)]), WordClass(UNKNOWN_ROLE, [""], [(1, 256)]), *_classes(counts)]
        numbers = {word: c << 8 | rank for c, group in enumerate(classes) for rank, word in enumerate(group.spellings)}
        common = [word for word, count in counts.most_common(256 - len(classes)) if count > 2]
        code_of = {word: number.to_bytes(2, "big") for word, number in numbers.items()}
        code_of |= {word: bytes([code]) for code, word in enumerate(common, len(classes))}
        coded = [(tag, b"".join(flips + code_of[word] for flips, word in self._tokens(text))) for tag, text in records]
        answers = pack_answers([numbers[word] for word in common], coded)
        return Contents(
            order=2,
            splitting=Splitting.PROSE,
            missing_types=0,
            classes=classes,
            purpose=PurposeName.ANSWERS,
            sections={Section.ASKING_WORDS: pack_asking_words(self._wording.asking), Section.ANSWERS: answers},
            alphabet=pack_alphabet([*counts, *self._wording.asking], Splitting.PROSE),
        )

    def _tag(self, name: str) -> int:
        """That of its first word that a question must hold."""
        return tag_of(list(map(plain_letter, self._wording.required_words(name)[0])))


@cache
def _role(word: str) -> int:
    """A hyphen and a slash join the words beside them."""
    return int(Role.PUNCTUATION | Role.GLUE_LEFT | Role.GLUE_RIGHT if word in "-/" else role_of(word, Splitting.PROSE))


def _classes(counts: Counter[str]) -> Iterator[WordClass]:
    """Words share a class if they have one role, and all begin with a capital or none does."""
    groups = defaultdict(list)
    for word, _ in counts.most_common():
        groups[_role(word), is_capital(word[0])].append(word)
    for (role, _), words in groups.items():
        for first in range(0, len(words), MAX_CLASS_WORDS):
            members = words[first : first + MAX_CLASS_WORDS]
            yield WordClass(role, members, [(len(members), 256)])
