"""No sentence of the text is stored whole: not as one phrase, nor as two that meet or overlap."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from flashgram.image.layout import PHRASE_TOKENS
from flashgram.image.phrases import Phrase
from flashgram.purposes.writing.cuts import Offer


class Coverage:
    """It goes by words alone. Whoever reads the phrases is not put off by a comma, or by two of them being openers."""

    def __init__(self, offers: Sequence[Offer], sentences: Iterable[Phrase], is_word: Sequence[bool]) -> None:
        self._is_word = is_word
        self.clear()
        self._completions: dict[Phrase, list[Phrase]] = defaultdict(list)
        """For a phrase, the phrases that would make a sentence whole with it."""
        offered = self._stored.union(self._bare(offer.words) for offer in offers)
        for words in map(self._bare, chain(sentences, dict.fromkeys(offer.sentence for offer in offers))):
            for start, end in _covers(words):
                if start in offered and end in offered:
                    self._completions[start].append(end)
                    self._completions[end].append(start)

    def clear(self) -> None:
        self._stored: set[Phrase] = {()}

    def admit(self, offer: Offer) -> bool:
        """Notes the phrase as stored, unless it would make a sentence whole."""
        words = self._bare(offer.words)
        if any(other == words or other in self._stored for other in self._completions.get(words, ())):
            return False
        self._stored.add(words)
        return True

    def _bare(self, phrase: Phrase) -> Phrase:
        return tuple(filter(self._is_word.__getitem__, phrase))


def _covers(words: Phrase) -> Iterator[tuple[Phrase, Phrase]]:
    """Each start and end that together hold all the words."""
    earliest = max(0, len(words) - PHRASE_TOKENS)
    for start_size in range(earliest, min(len(words), PHRASE_TOKENS) + 1):
        for end_at in range(earliest, start_size + 1):
            yield words[:start_size], words[end_at:]
