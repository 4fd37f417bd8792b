"""No sentence of the text is stored whole: not in one phrase, nor in an opener and an ending that meet or overlap."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from flashgram.image.layout import PHRASE_TOKENS
from flashgram.image.phrases import Phrase
from flashgram.purposes.writing.cuts import Offer

_Side = tuple[bool, Phrase]
"""Whether it is an ending, and its words without punctuation."""


class Coverage:
    def __init__(self, offers: Sequence[Offer], sentences: Iterable[Phrase], is_word: Sequence[bool]) -> None:
        self._is_word = is_word
        self.clear()
        self._completions: dict[_Side, list[_Side]] = defaultdict(list)
        """For a phrase, the phrases that would make a sentence whole with it."""
        offered = self._stored.union(map(self._side, offers))
        for words in dict.fromkeys(
            map(self._bare, chain(sentences, dict.fromkeys(offer.sentence for offer in offers)))
        ):
            for opener, ending in _covers(words):
                if opener in offered and ending in offered:
                    self._completions[opener].append(ending)
                    self._completions[ending].append(opener)

    def clear(self) -> None:
        self._stored: set[_Side] = {(False, ()), (True, ())}

    def admit(self, offer: Offer) -> bool:
        """Notes the phrase as stored, unless it would make a sentence whole."""
        side = self._side(offer)
        if not self._stored.isdisjoint(self._completions.get(side, ())):
            return False
        self._stored.add(side)
        return True

    def _side(self, offer: Offer) -> _Side:
        return offer.is_ending, self._bare(offer.words)

    def _bare(self, phrase: Phrase) -> Phrase:
        return tuple(filter(self._is_word.__getitem__, phrase))


def _covers(words: Phrase) -> Iterator[tuple[_Side, _Side]]:
    """Each opener and ending that together hold all the words."""
    earliest = max(0, len(words) - PHRASE_TOKENS)
    for opener_end in range(earliest, min(len(words), PHRASE_TOKENS) + 1):
        for ending_start in range(earliest, opener_end + 1):
            yield (False, words[:opener_end]), (True, words[ending_start:])
