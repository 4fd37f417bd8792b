"""A model with every n-gram of its text, and how it writes."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import compress, islice
from unicodedata import category

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from flashgram.fit.arrays import Floats, Ints
from flashgram.image.layout import END_ROLE, UNKNOWN_ROLE
from flashgram.image.letters import Letters, as_suggested, pack_alphabet, word_start
from flashgram.lab.counts import UNSEEN, count_ngrams
from flashgram.lab.options import TrainOptions
from flashgram.lab.smoothing import Smoother, State, make_smoother
from flashgram.model import Generation, LanguageModel, Prediction, Predictions, Sampling
from flashgram.reference.typing.matching import check_keys, keys_test, plain_word
from flashgram.reference.writing import DEFAULT_TRIES, LONGEST_SENTENCE
from flashgram.reporting import FlashgramError
from flashgram.text.corpus import END, FIRST_WORD, UNKNOWN, Corpus, in_batches
from flashgram.text.prose import Role, join_words, needs_stop, role_of
from flashgram.text.tokenizer import Splitting, fold, normalize, tokenize


class FullModel(LanguageModel):
    """It turns words into ids, and leaves their probabilities to its smoother."""

    missing_types = 0

    def __init__(self, vocabulary: list[str], spellings: list[str], splitting: Splitting, smoother: Smoother) -> None:
        """`vocabulary` and `spellings` are by id, as in a Corpus."""
        self.vocabulary, self.spellings, self.splitting = vocabulary, spellings, splitting
        self.smoother, self.counts, self.order = smoother, smoother.counts, smoother.order
        self.words = vocabulary[FIRST_WORD:]

    def count(self, words: str) -> int:
        """How often these words stand in a row in the text. There may be as many as the model's order."""
        ids, ngram = list(map(self._id, tokenize(words, self.splitting))), 0
        if len(ids) not in self.counts.tables:
            raise FlashgramError(f"This model counts from 1 to {max(1, self.order)} words in a row, not {len(ids)}.")
        for order, word in enumerate(ids, 1):
            ngram = self.counts.find(order, ngram, word)
        return 0 if ngram == UNSEEN or UNKNOWN in ids else int(self.counts.tables[len(ids)].counts[ngram])

    def raw_counts(self, order: int) -> tuple[Ints, Ints]:
        """What an export is fitted to: see `NgramCounts.padded`."""
        if order not in self.counts.tables:
            raise FlashgramError(f"This model has order {self.order}. Train it again with --order {order}.")
        return self.counts.padded(order)

    def probability(self, word: str | None, history: Sequence[str]) -> float:
        return self.smoother.probability(self._after(history), self._id(self.as_word(word)))

    def supplier(self, word: str | None, history: Sequence[str]) -> str:
        for order, context in reversed(self.smoother.used(self._after(history))):
            ngram = self.counts.find(order, context, self._id(self.as_word(word)))
            if ngram != UNSEEN and self.counts.tables[order].counts[ngram]:
                return f"{order}-gram"
        return "uniform" if self.probability(word, history) else "none"

    def probabilities(self, corpus: Corpus) -> Floats:
        return np.concatenate([self.smoother.score(lines) for lines in in_batches(self.ids_of(corpus))])

    def distribution(self, history: Sequence[str]) -> Floats:
        return self.smoother.distribution(self._after(history))[FIRST_WORD:]

    def ids_of(self, corpus: Corpus) -> Ints:
        """Another text's tokens in this model's ids."""
        return np.array([END, UNKNOWN, *map(self._id, corpus.words[FIRST_WORD:])], np.int32)[corpus.tokens]

    def state(self, prompt: str) -> State:
        return self.smoother.state(list(map(self._id, tokenize(prompt, self.splitting))))

    def next_words(self, prompt: str, count: int) -> Predictions:
        probabilities = self.smoother.distribution(self.state(prompt))
        if not probabilities.any():
            raise FlashgramError(
                "Maximum likelihood has no next word here: the text never had this context. "
                "Try other words, or train with another --smoothing."
            )
        return self._predictions(probabilities, count)

    def suggest(self, text: str, count: int) -> Predictions:
        begun, offers = text[word_start(text, self.splitting) :], self._predictions(self._completions(text)[1], count)
        return Predictions(
            Prediction(as_suggested(offer.word or "", begun, self.splitting), offer.probability) for offer in offers
        )

    def next_letters(self, text: str) -> Predictions:
        """Each word gives its probability to its own next letter, and the unknown word's goes to a letter trigram."""
        begun, probabilities = self._completions(text)
        letters, typed = self._letter_model, list(fold(begun))
        prefix = math.prod(letters.probability(letter, typed[:place]) for place, letter in enumerate(typed))
        weights = letters.smoother.distribution(letters._after(typed)) * max(probabilities[UNKNOWN] * prefix, 1e-300)
        for word in np.flatnonzero(probabilities * self._is_word).tolist():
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
        for name, value in vars(sampling).items():
            if isinstance(value, (int, float)) and not value >= 0:
                raise FlashgramError(f"--{name.replace('_', '-')} must be 0 or more, not {value}.")
        last = next(reversed(tokenize(prompt, self.splitting)), None)
        start, random = self.state(prompt), np.random.default_rng(sampling.seed)
        while True:
            if (sampling.tries or 1) > 1 or sampling.width or sampling.about:
                is_finished = last and role_of(last, self.splitting) & Role.STOP
                ids = self._sentence(prompt, self.state("") if is_finished else start, sampling, random)
                ids, ended, period = ids[: sampling.length], len(ids) <= sampling.length, 0
            else:
                ids, ended, period = write_line(self.smoother, start, sampling, random)
            words = tuple(self.vocabulary[word] for word in ids)
            continuation = join_words((self.spellings[word] for word in ids), self.splitting, last)
            yield Generation(continuation, words, ended, words[len(words) - period :])

    def _sentence(self, prompt: str, start: State, sampling: Sampling, random: np.random.Generator) -> list[int]:
        about = list(map(self._id, tokenize(sampling.about, self.splitting)))
        if sampling.about and not (len(about) == 1 and self._is_word[about[0]]):
            raise sampling.lacks_word()

        def fits(words: list[int]) -> bool:
            text = join_words((self.spellings[word] for word in words), self.splitting)
            return not sampling.width or len(f"{prompt.rstrip()} {text}".strip()) <= sampling.width

        found = sentences(self.smoother, start, self._roles, about[0] if about else None, fits, sampling, random)
        if not (tried := list(islice(found, sampling.tries or 1))):
            raise sampling.no_sentence_fits()
        return max(tried)[1]

    def _after(self, history: Sequence[str]) -> State:
        return self.smoother.state(list(map(self._id, self.as_history(history[-self.order :]))))

    def _completions(self, text: str) -> tuple[str, Floats]:
        """The unfinished word, and the probabilities of the words that begin so and of the unknown word."""
        start = word_start(text, self.splitting)
        begun = text[start:] if self.splitting is Splitting.TOKENIZED else fold(normalize(text[start:]))
        fits = np.array([word.startswith(begun) for word in self.vocabulary]) & self._is_word
        fits[UNKNOWN] = True
        return begun, self.smoother.distribution(self.state(text[:start])) * fits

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
    def _roles(self) -> Ints:
        return np.array([END_ROLE, UNKNOWN_ROLE, *(role_of(word, self.splitting) for word in self.words)], np.int64)

    @cached_property
    def _is_word(self) -> NDArray[np.bool_]:
        return np.asarray(self._roles & Role.PUNCTUATION == 0)

    @cached_property
    def _letter_model(self) -> "FullModel":
        """A trigram of the letters of its words, each word a line."""
        spelled = [fold(word) for word in compress(self.vocabulary, self._is_word)]
        letters = ["", "", *sorted(set("".join(spelled)))]
        ids = {letter: id_ for id_, letter in enumerate(letters)}
        tokens = np.array([id_ for word in spelled or [""] for id_ in (*map(ids.get, word), END)], np.int32)
        smoother = make_smoother(count_ngrams(tokens, len(letters), 3), TrainOptions(order=3))
        return FullModel(letters, letters, Splitting.TOKENIZED, smoother)


_BLOCK = 256
_ATTEMPTS_A_TRY = 40
_FITS = 8  # the word of --about is written as soon as a context makes it so many times as likely as usual
_LAST_PLACE = 8  # failing that, it is written at a random place before this one


def likeliest(probabilities: Floats, count: int) -> Ints:
    """The ids of up to `count` possible outcomes, the likeliest first; of equals, the lowest id."""
    least = np.partition(probabilities, -count)[-count] if 0 < count < len(probabilities) else 0
    candidates = np.flatnonzero((probabilities >= least) & (probabilities > 0))
    return candidates[np.argsort(-probabilities[candidates].astype(float), kind="stable")[:count]]


def choose(weights: Floats, sampling: Sampling, random: Generator) -> int:
    """Draw in proportion to P ** (1 / temperature), among the top k."""
    if sampling.temperature == 0:
        return int(weights.argmax())
    ids = likeliest(weights, sampling.top_k) if sampling.top_k else None
    weights = weights if ids is None else weights[ids]
    if sampling.temperature != 1:  # scaled first, so that a low temperature cannot round every weight to zero
        weights = (weights / weights.max()) ** (1 / sampling.temperature)
    place = _draw(weights, random)
    return place if ids is None else int(ids[place])


def _draw(weights: Floats, random: Generator) -> int:
    """A block first, then a word in it: a running sum over the whole vocabulary takes ten times as long."""
    start = 0
    if len(weights) > _BLOCK:
        start = _BLOCK * _draw(np.add.reduceat(weights, np.arange(0, len(weights), _BLOCK)), random)
    running = weights[start : start + _BLOCK].cumsum()
    return start + int(running.searchsorted((1 - random.random()) * running[-1]))


def _writable(smoother: Smoother, state: State) -> Floats:
    """Where maximum likelihood has nothing to write, it forgets the oldest word until it has."""
    probabilities = smoother.distribution(state)
    probabilities[UNKNOWN] = 0
    return probabilities if probabilities.max() > 0 else _writable(smoother, state[:-1])


def write_line(smoother: Smoother, state: State, sampling: Sampling, random: Generator) -> tuple[list[int], bool, int]:
    """The words, whether the line ended, and the period of the cycle that greedy decoding fell into."""
    words: list[int] = []
    visited: dict[State, int] = {}
    while len(words) < sampling.length:
        if sampling.temperature == 0:
            # What the text never held has no bearing on the future, so a cycle shows on its first round.
            first_visit = visited.setdefault(tuple(id_ for id_ in state if id_ != UNSEEN), len(words))
            if first_visit < len(words):
                return words, False, len(words) - first_visit
        if (word := choose(_writable(smoother, state), sampling, random)) == END:
            return words, True, 0
        words.append(word)
        state = smoother.advance(state, word)
    return words, False, 0


def sentences(
    smoother: Smoother,
    start: State,
    roles: Ints,
    about: int | None,
    fits: Callable[[list[int]], bool],
    sampling: Sampling,
    random: Generator,
) -> Iterator[tuple[float, list[int]]]:
    """Whole sentences that fit and hold the word `about`, each with its words' mean pointwise mutual information."""
    is_stop, is_punctuation, is_muted = (roles & role > 0 for role in (Role.STOP, Role.PUNCTUATION, Role.MUTED))
    unigrams = smoother.counts.tables[1].counts + 0.5
    unigrams /= unigrams.sum()
    must_stop = needs_stop(unigrams[FIRST_WORD:][is_stop[FIRST_WORD:]].sum(), unigrams[END])
    for _ in range(_ATTEMPTS_A_TRY * max(sampling.tries or 1, DEFAULT_TRIES)):
        state, words, bits, place = start, list[int](), 0.0, random.integers(_LAST_PLACE)
        while len(words) < LONGEST_SENTENCE and fits(words):
            probabilities, missing = _writable(smoother, state), None if about in words else about
            allowed = ~is_muted & ~(is_punctuation & (not words or is_punctuation[words[-1]]))
            allowed[END] = bool(words) and not must_stop
            if missing and (len(words) == place or probabilities[missing] >= _FITS * unigrams[missing]):
                word = missing
            elif (weights := probabilities * allowed).any():
                word = choose(weights, sampling, random)
            else:
                break
            if word != END:
                bits += math.log2(max(probabilities[word], 1e-12) / unigrams[word])
                words.append(word)
                state = smoother.advance(state, word)
            if word == END or (must_stop and is_stop[word]):
                if fits(words) and about in (None, *words):
                    yield bits / len(words), words
                break
