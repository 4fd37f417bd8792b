"""Choose the phrases that a model stores, and put each into the table of one joint."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import islice

from flashgram.image import phrases as stored
from flashgram.image.phrases import Phrase
from flashgram.purposes.writing.coverage import Coverage
from flashgram.purposes.writing.cuts import LOOSEST, Joint, Offer
from flashgram.purposes.writing.values import LEAST_SENTENCES, Choice
from flashgram.purposes.writing.weights import are_enough, weighed

_MOST_IN_A_TABLE = 48
_MOST_PHRASES = 2_000
"""More would give no variety that a reader notices, and each is worse than those before."""

Fits = Callable[[list[stored.Joint]], bool]
_Tables = dict[Joint, tuple[list[Offer], list[Offer]]]


def choose_phrases(
    choices: list[Choice], coverage: Coverage, fits: Fits, shares: Sequence[float]
) -> list[stored.Joint]:
    """As many of the best as `fits` allows. `shares` are those of the sources, if they were given.

    A strict joint that gets too few phrases is given up, and the choice is made again, so that they go to looser ones.
    """
    tables = _best_tables(_each_phrase_once(choices, coverage), fits, shares)
    for looseness in range(LOOSEST):
        given_up = {joint for joint, both in tables.items() if joint.looseness <= looseness and not _is_viable(both)}
        if given_up:
            choices = [choice for choice in choices if choice.joint not in given_up]
            tables = _best_tables(_each_phrase_once(choices, coverage), fits, shares)
    return _joints(tables, shares)


def _each_phrase_once(choices: list[Choice], coverage: Coverage) -> Iterator[Choice]:
    """A phrase goes to its best joint that has room, and each end of a sentence gives one phrase."""
    taken: set[tuple[bool, Phrase]] = set()
    sizes = Counter[tuple[Joint, bool]]()
    coverage.clear()
    for choice in choices:
        offer, table = choice.offer, (choice.joint, choice.offer.is_ending)
        marks = (offer.is_ending, offer.words), (offer.is_ending, offer.sentence)
        if taken.isdisjoint(marks) and sizes[table] < _MOST_IN_A_TABLE and coverage.admit(offer):
            taken.update(marks)
            sizes[table] += 1
            yield choice


def _best_tables(ranking: Iterator[Choice], fits: Fits, shares: Sequence[float]) -> _Tables:
    """Doubtful phrases come in only if the others make too few sentences."""
    ranked = list(islice(ranking, _MOST_PHRASES))

    def joints_of(count: int) -> list[stored.Joint]:
        return _joints(_tables(ranked[:count]), shares)

    count = sum(not choice.offer.is_doubtful for choice in ranked)
    if not are_enough(joints_of(count)):
        ranked += ranking
        count = bisect_left(range(len(ranked)), True, count, key=lambda count: are_enough(joints_of(count)))
    if not fits(joints_of(count)):
        count = bisect_left(range(count), True, 1, key=lambda count: not fits(joints_of(count))) - 1
    return _tables(ranked[:count])


def _tables(choices: list[Choice]) -> _Tables:
    tables: _Tables = defaultdict(lambda: ([], []))
    for _, joint, offer in choices:
        tables[joint][offer.is_ending].append(offer)
    return tables


def _is_viable(both: tuple[list[Offer], list[Offer]]) -> bool:
    return len(both[0]) * len(both[1]) >= LEAST_SENTENCES


def _joints(tables: _Tables, shares: Sequence[float]) -> list[stored.Joint]:
    viable = {joint: both for joint, both in tables.items() if _is_viable(both)}
    return weighed(viable, shares)
