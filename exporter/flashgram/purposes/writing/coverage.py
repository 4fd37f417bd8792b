"""No sentence of the text is stored whole: not in one phrase, nor in an opener and an ending that meet or overlap."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from flashgram.image.layout import PHRASE_TOKENS
from flashgram.image.phrases import Phrase
from flashgram.purposes.writing.cuts import Offer

_Side = tuple[bool, Phrase]
"""Whether it is an ending, and its words without punctuation."""


class Coverage:
    def __init__(self, sentences: Iterable[Phrase], is_word: Sequence[bool]) -> None:
        self._is_word = is_word
        self.clear()
        self._completions: dict[_Side, list[_Side]] = defaultdict(list)
        """For a phrase, the phrases that would make a sentence whole with it."""
        for words in dict.fromkeys(map(self._bare, sentences)):
            for opener_end in range(max(0, len(words) - PHRASE_TOKENS), min(len(words), PHRASE_TOKENS) + 1):
                for ending_start in range(max(0, len(words) - PHRASE_TOKENS), opener_end + 1):
                    opener, ending = (False, words[:opener_end]), (True, words[ending_start:])
                    self._completions[opener].append(ending)
                    self._completions[ending].append(opener)

    def clear(self) -> None:
        self._stored: set[_Side] = {(False, ()), (True, ())}

    def admit(self, offer: Offer) -> bool:
        """Notes the phrase as stored, unless it would make a sentence whole."""
        side = offer.is_ending, self._bare(offer.words)
        if not self._stored.isdisjoint(self._completions.get(side, ())):
            return False
        self._stored.add(side)
        return True

    def _bare(self, phrase: Phrase) -> Phrase:
        return tuple(filter(self._is_word.__getitem__, phrase))
