"""A model with every n-gram of its text."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property, reduce
from itertools import compress, islice, pairwise
from unicodedata import category

import numpy as np
from numpy.typing import NDArray

from flashgram.errors import FlashgramError
from flashgram.fit.arrays import Floats
from flashgram.image.alphabet import pack_alphabet
from flashgram.image.contents import END_ROLE, UNKNOWN_ROLE
from flashgram.image.letters import Letters
from flashgram.lab.counts import UNSEEN, Integers, NgramCounts, count_ngrams
from flashgram.lab.options import TrainOptions
from flashgram.lab.sampling import choose, likeliest, sentences
from flashgram.lab.smoothing import SmoothedOrder, Smoother, make_smoother
from flashgram.model import Generation, LanguageModel, Prediction, Predictions, Sampling
from flashgram.runtime.reference.typing.matching import check_keys, keys_test, plain_word
from flashgram.runtime.unfinished import as_suggested, word_start
from flashgram.text.corpus.corpus import END, FIRST_WORD, UNKNOWN, Corpus
from flashgram.text.corpus.prose import Role, join_words, role_of
from flashgram.text.corpus.tokenizer import Splitting, fold, normalize, tokenize

State = tuple[int, ...]
"""The ids of a history's last 0, 1, 2... words: the context of each order that the line reaches."""
_SCORED_AT_ONCE = 1 << 21


class FullModel(LanguageModel):
    def __init__(
        self, vocabulary: list[str], spellings: list[str], splitting: Splitting, counts: NgramCounts, smoother: Smoother
    ) -> None:
        """`vocabulary` and `spellings` are by id, as in a Corpus. `counts` may go higher than the smoother's order."""
        self.vocabulary = vocabulary
        self.spellings = spellings
        self.splitting = splitting
        self.counts = counts
        self.smoother = smoother
        self.words = vocabulary[FIRST_WORD:]
        self.order = smoother.order
        self.missing_types = 0
        self._levels: dict[int, SmoothedOrder] = {}

    def count(self, words: str) -> int:
        """How often these words stand in a row in the text. There may be as many as the model's order."""
        ids, ngram = list(map(self._id, tokenize(words, self.splitting))), 0
        if not 1 <= len(ids) <= max(1, self.order):
            raise FlashgramError(f"This model counts from 1 to {max(1, self.order)} words in a row, not {len(ids)}.")
        for order, word in enumerate(ids, 1):
            ngram = self.counts.find(order, ngram, word)
        return 0 if ngram == UNSEEN or UNKNOWN in ids else int(self.counts.table(len(ids)).counts[ngram])

    def raw_counts(self, order: int) -> tuple[NDArray[np.int32], NDArray[np.int64]]:
        """The distinct n-grams of all tokens, sorted, with END before a line's start; and how often each occurs."""
        if not 1 <= order <= len(self.counts.tables):
            raise FlashgramError(f"This model has order {self.order}. Train it again with --order {order}.")
        return self.counts.padded(order)

    def level(self, order: int) -> SmoothedOrder:
        """Built on first use: training and exporting need none."""
        if order not in self._levels:
            self._levels[order] = SmoothedOrder(self.counts, order, self.smoother)
        return self._levels[order]

    def probability(self, word: str | None, history: Sequence[str]) -> float:
        outcome, probability = self._id(self.as_word(word)), 1 / self.counts.size
        for order, context in self._used(self.state(self.as_history(history[-self.order :]))):
            probability = self.level(order).mix(context, self.counts.find(order, context, outcome), probability)
        return probability

    def supplier(self, word: str | None, history: Sequence[str]) -> str:
        word, history = self.as_word(word), self.as_history(history[-self.order :])
        for order, context in reversed(self._used(self.state(history))):
            ngram = self.counts.find(order, context, self._id(word))
            if ngram != UNSEEN and self.counts.table(order).counts[ngram]:
                return f"{order}-gram"
        return "uniform" if self.probability(word, history) else "none"

    def probabilities(self, corpus: Corpus) -> Floats:
        tokens = self.ids_of(corpus)
        line_starts = np.flatnonzero(tokens == END) + 1
        cuts = line_starts[line_starts.searchsorted(np.arange(_SCORED_AT_ONCE, len(tokens), _SCORED_AT_ONCE))]
        probabilities = np.empty(len(tokens))
        for start, stop in pairwise([0, *cuts, len(tokens)]):
            probabilities[start:stop] = self._score(tokens[start:stop])
        return probabilities

    def distribution(self, history: Sequence[str]) -> Floats:
        return self._distribution(self.state(self.as_history(history[-self.order :])))[FIRST_WORD:]

    def ids_of(self, corpus: Corpus) -> NDArray[np.int32]:
        """Another text's tokens in this model's ids."""
        return np.array([END, UNKNOWN, *map(self._id, corpus.words[FIRST_WORD:])], np.int32)[corpus.tokens]

    def next_words(self, prompt: str, count: int) -> Predictions:
        probabilities = self._distribution(self.state(tokenize(prompt, self.splitting)))
        if not probabilities.any():
            raise FlashgramError(
                "Maximum likelihood has no next word here: the text never had this context. "
                "Try other words, or train with another --smoothing."
            )
        return self._predictions(probabilities, count)

    def suggest(self, text: str, count: int) -> Predictions:
        begun, offers = text[word_start(text, self.splitting) :], self._predictions(self._completions(text)[1], count)
        return Predictions(
            replace(offer, word=as_suggested(offer.word or "", begun, self.splitting)) for offer in offers
        )

    def next_letters(self, text: str) -> Predictions:
        """Each word gives its probability to its own next letter, and the unknown word's goes to a letter trigram."""
        begun, probabilities = self._completions(text)
        letters, typed = self._letter_model, list(fold(begun))
        prefix = math.prod(letters.probability(letter, typed[:place]) for place, letter in enumerate(typed))
        weights = letters._distribution(letters.state(typed)) * max(probabilities[UNKNOWN] * prefix, 1e-300)
        for word in np.flatnonzero(probabilities * self._word_mask).tolist():
            letter = fold(self.vocabulary[word])[len(typed) : len(typed) + 1]
            weights[letters._id(letter or None)] += probabilities[word]
        weights *= [bool(typed), False, *(letter == "'" or category(letter)[0] in "LM" for letter in letters.words)]
        offers = letters._predictions(weights / (weights.sum() or 1), len(weights))
        return Predictions(Prediction(offer.word or " ", offer.probability) for offer in offers)

    def keypad(
        self, text: str, digits: str, count: int, *, layout: str | None = None, whole: bool = False
    ) -> Predictions:
        check_keys(layout, digits)
        letters = Letters(*pack_alphabet(self.words, self.splitting))
        has_keys = keys_test(letters, digits.encode(errors="replace"), layout, whole)
        offers = self.suggest(f"{text} ", len(self.words))
        return Predictions(
            [offer for offer in offers if has_keys(plain_word(letters, (offer.word or "").encode()))][:count]
        )

    def generate(self, prompt: str, sampling: Sampling) -> Iterator[Generation]:
        history = tokenize(prompt, self.splitting)
        start, random = self.state(history), np.random.default_rng(sampling.seed)
        wants_sentences = (sampling.tries or 1) > 1 or sampling.width or sampling.about
        while True:
            if wants_sentences:
                ids = self._sentence(prompt, sampling, random)
                ids, ended, period = ids[: sampling.length], len(ids) <= sampling.length, 0
            else:
                ids, ended, period = self._continue(start, sampling, random)
            words = tuple(self.vocabulary[word] for word in ids)
            spelled = (self.spellings[word] for word in ids)
            continuation = join_words(spelled, self.splitting, history[-1] if history else None)
            yield Generation(continuation, words, ended, words[len(words) - period :])

    def _sentence(self, prompt: str, sampling: Sampling, random: np.random.Generator) -> list[int]:
        history, about = tokenize(prompt, self.splitting), tokenize(sampling.about, self.splitting)
        if sampling.about and not (len(about) == 1 and self._word_mask[self._id(about[0])]):
            raise sampling.lacks_word()
        is_finished = bool(history) and role_of(history[-1], self.splitting) & Role.STOP
        start = self.state([] if is_finished else history)

        def fits(words: list[int]) -> bool:
            text = join_words((self.spellings[word] for word in words), self.splitting)
            return not sampling.width or len(f"{prompt.rstrip()} {text}".strip()) <= sampling.width

        def after(words: list[int]) -> Floats:
            return self._writable(reduce(self._advance, words, start))

        counts, wanted = self.counts.table(1).counts + 0.5, self._ids[about[0]] if about else None
        found = sentences(after, counts / counts.sum(), self._roles, wanted, fits, sampling, random)
        if not (tried := list(islice(found, sampling.tries or 1))):
            raise sampling.no_sentence_fits()
        return max(tried)[1]

    def _continue(self, state: State, sampling: Sampling, random: np.random.Generator) -> tuple[list[int], bool, int]:
        """The words, whether the line ended, and the period of the cycle that greedy decoding fell into."""
        words: list[int] = []
        visited: dict[State, int] = {}
        while len(words) < sampling.length:
            if sampling.temperature == 0:
                # What the text never held has no bearing on the future, so a cycle shows on its first round.
                first_visit = visited.setdefault(tuple(id_ for id_ in state if id_ != UNSEEN), len(words))
                if first_visit < len(words):
                    return words, False, len(words) - first_visit
            word = choose(self._writable(state), sampling, random)
            if word == END:
                return words, True, 0
            words.append(word)
            state = self._advance(state, word)
        return words, False, 0

    def _completions(self, text: str) -> tuple[str, Floats]:
        """The unfinished word, and the probabilities of the words that begin so and of the unknown word."""
        start = word_start(text, self.splitting)
        begun = text[start:] if self.splitting is Splitting.TOKENIZED else fold(normalize(text[start:]))
        fits = np.array([word.startswith(begun) for word in self.vocabulary]) & self._word_mask
        fits[UNKNOWN] = True
        return begun, self._distribution(self.state(tokenize(text[:start], self.splitting))) * fits

    def _writable(self, state: State) -> Floats:
        """Where maximum likelihood has nothing to write, it forgets the oldest word until it has."""
        probabilities = self._distribution(state)
        probabilities[UNKNOWN] = 0
        return probabilities if probabilities.max() > 0 else self._writable(state[:-1])

    def _distribution(self, state: State) -> Floats:
        """The formula for every outcome, unrolled from the longest context down so that only one pass is dense."""
        rows, reach, used = [], 1.0, self._used(state)
        for order, context in reversed(used):
            if order == 1:
                break
            level = self.level(order)
            if context != UNSEEN and (row := self.counts.row(order, context)).stop > row.start:
                words = self.counts.table(order).keys[row] - context * self.counts.size
                rows.append((words, level.discounted(level.counts[row]) * (reach / level.totals[context])))
            reach *= level.escapes[context]
        probabilities = (
            self._unigrams * reach if (1, 0) in used else np.full(self.counts.size, reach / self.counts.size)
        )
        for words, shares in rows:
            probabilities[words] += shares
        return probabilities

    def _score(self, tokens: Integers) -> Floats:
        uniform = 1 / self.counts.size
        probabilities = np.full(len(tokens), uniform)
        for order, contexts, ngrams, reaches in self.counts.walk(tokens, self.order):
            if self.smoother.smoothing.interpolates:
                probabilities = self.level(order).mix_all(contexts, ngrams, probabilities)
            else:
                probabilities[reaches] = self.level(order).mix_all(contexts[reaches], ngrams[reaches], uniform)
        return probabilities

    def state(self, history: Sequence[str]) -> State:
        reaches_start = len(history) < self.order - 1
        state: State = ((0, END) if reaches_start else (0,))[: self.order]
        for word in history[max(0, len(history) - self.order + 1) :]:
            state = self._advance(state, self._id(word))
        return state

    def _advance(self, state: State, word: int) -> State:
        longer = [self.counts.find(order, context, word) for order, context in enumerate(state[: self.order - 1], 1)]
        return (0, *longer)[: self.order]

    def _used(self, state: State) -> list[tuple[int, int]]:
        """The orders that the smoother looks at, each with its context."""
        levels = list(enumerate(state, 1))
        return levels if self.smoother.smoothing.interpolates else levels[-1:]

    def _predictions(self, probabilities: Floats, count: int) -> Predictions:
        probabilities[UNKNOWN] = 0
        return Predictions(
            Prediction(None if word == END else self.spellings[word], float(probabilities[word]))
            for word in likeliest(probabilities, count)
        )

    def _id(self, word: str | None) -> int:
        return END if word is None else self._ids.get(word, UNKNOWN)

    @cached_property
    def _ids(self) -> dict[str, int]:
        return {word: id_ for id_, word in enumerate(self.words, FIRST_WORD)}

    @cached_property
    def _word_mask(self) -> NDArray[np.bool_]:
        return np.asarray(self._roles & Role.PUNCTUATION == 0)

    @cached_property
    def _letter_model(self) -> "FullModel":
        """A trigram of the letters of its words, each word a line."""
        spelled = [fold(word) for word in compress(self.vocabulary, self._word_mask)]
        letters = ["", "", *sorted(set("".join(spelled)))]
        ids = {letter: id_ for id_, letter in enumerate(letters)}
        tokens = np.array([id_ for word in spelled or [""] for id_ in (*map(ids.get, word), END)], np.int32)
        counts = count_ngrams(tokens, len(letters), order=3)
        return FullModel(letters, letters, Splitting.TOKENIZED, counts, make_smoother(counts, TrainOptions(order=3)))

    @cached_property
    def _roles(self) -> NDArray[np.int64]:
        return np.array([END_ROLE, UNKNOWN_ROLE, *(role_of(word, self.splitting) for word in self.words)], np.int64)

    @cached_property
    def _unigrams(self) -> Floats:
        words = np.arange(self.counts.size)
        return self.level(1).mix_all(np.zeros_like(words), words, 1 / self.counts.size)
