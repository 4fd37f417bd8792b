"""Every yes or no that the letter tables would be asked in packing some messages."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from flashgram.runtime.reference.kernel.open import Reader
from flashgram.runtime.reference.messages.letter_coder import CONTEXT_BYTES, Topic
from flashgram.runtime.reference.messages.token_coder import Splitter, TokenCoder
from flashgram.text.corpus.corpus import GAP

_GAP = GAP.encode()
_ANY_ROOM = 1 << 30


@dataclass(frozen=True, eq=False)
class Questions:
    """Of one topic, with a column for each."""

    contexts: NDArray[np.uint8]
    numbers: NDArray[np.uint8]
    answers: NDArray[np.bool_]
    outcomes: NDArray[np.uint8]
    """For question 0 the answer. For the others all eight answers, which make up a byte's change."""


def questions_of(messages: Iterable[str], reader: Reader) -> dict[Topic, Questions]:
    """What was deleted from a message is not asked about."""
    splitter, records, unused = Splitter(reader), _Records(), _Records()
    for message in messages:
        recorder = _Recorder(reader)
        for token in splitter.split(message.encode(errors="replace")):
            recorder.records = unused if _GAP in token.text else records
            recorder.code(token)
    return {topic: records.questions(topic) for topic in Topic}


class _Records:
    """For each topic, rows of a context and its outcome."""

    def __init__(self) -> None:
        self.answers, self.changes = [bytearray() for _ in Topic], [bytearray() for _ in Topic]

    def questions(self, topic: Topic) -> Questions:
        answers, changes = (
            np.frombuffer(rows[topic], np.uint8).reshape(-1, CONTEXT_BYTES + 1).T
            for rows in (self.answers, self.changes)
        )
        marked = changes[-1] | np.uint16(256)
        return Questions(
            contexts=np.hstack([answers[:-1], *[changes[:-1]] * 8]),
            numbers=np.hstack([0 * answers[-1], *(marked >> bit + 1 for bit in range(8))]).astype(np.uint8),
            answers=np.hstack([answers[-1], *(marked >> bit & 1 for bit in range(8))]).astype(np.bool_),
            outcomes=np.hstack([answers[-1], *[changes[-1]] * 8]),
        )


class _Recorder(TokenCoder):
    records: _Records

    def __init__(self, reader: Reader) -> None:
        super().__init__(reader, _ANY_ROOM)

    def code_word(self, word: int) -> int:
        return word

    def code_answer(self, topic: Topic, yes: bool) -> bool:
        rows = self.records.answers[topic]
        rows += self.context
        rows.append(yes)
        return yes

    def code_change(self, topic: Topic, change: int) -> int:
        rows = self.records.changes[topic]
        rows += self.context
        rows.append(change)
        return change
