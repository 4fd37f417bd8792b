"""A model that holds sentences of the notes whole, and answers with them."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import ClassVar

from flashgram.boards import ExtraCode
from flashgram.errors import FlashgramError
from flashgram.fit.material import LeftOut
from flashgram.fit.options import FitOptions
from flashgram.fit.sources import Basis, Source
from flashgram.image.answers import read_cards
from flashgram.image.layout import PurposeName
from flashgram.model import Sampling
from flashgram.purposes.answers.fit import Deck
from flashgram.purposes.answers.topics import Topics
from flashgram.purposes.answers.wording import Wording
from flashgram.purposes.purpose import Fitted, Purpose, Summary, common_summary
from flashgram.reporting import Progress, counted, first_few
from flashgram.runtime.model import ImageModel
from flashgram.runtime.reference.answers.answering import answer_parts
from flashgram.runtime.reference.consoles import AnswersConsole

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
        return Fitted(model, summary, [self.headline(summary), *self._describe(summary)])

    def headline(self, summary: Summary) -> str:
        return (
            f"This model quotes your notes word for word, rare words included. {ANSWERS_FILE} lists them:\n"
            f"{counted(summary.sentences, 'sentence')} on {counted(summary.topics, 'topic')}."
        )

    def _describe(self, summary: Summary) -> Iterator[str]:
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
