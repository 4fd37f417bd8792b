"""What the letter tables look at. An image holds its recipes, so these may change without breaking any packet."""

from flashgram.runtime.reference.messages.letter_coder import ContextByte, Recipe, Term, Topic

_WHOLE = 0xFF
_CASELESS = 0xDF  # alike for a capital and its lower case, in ASCII, Latin-1 and Russian
_SORT = 0xE0  # tells capitals, small letters, and digits and signs apart
_NOTHING = 0

_LAST, _SECOND, _THIRD, _FOURTH = range(ContextByte.RECENT, ContextByte.RECENT + 4)


def _features(*chains: list[tuple[int, int, int]]) -> Recipe:
    """A chain looks at one more byte with each term: its place, its mask, and the factor that learning starts from."""
    return [Term(not number, *term) for chain in chains for number, term in enumerate(chain)]


RECIPES = {
    Topic.SPACING: _features(
        [(ContextByte.CLASS, _WHOLE, 80), (ContextByte.RANK, _WHOLE, 16)],
        [(_LAST, _SORT, 64), (ContextByte.CLASS, _WHOLE, 48)],
        [(ContextByte.CLASS_BEFORE, _WHOLE, 20), (ContextByte.RANK_BEFORE, _WHOLE, 16)],
        [(_LAST, _WHOLE, 32), (_SECOND, _SORT, 16), (ContextByte.CLASS, _WHOLE, 12)],
    ),
    Topic.KNOWN: _features(
        [
            (ContextByte.STORED, _SORT, 100),
            (_LAST, _SORT, 90),
            (_SECOND, _SORT, 48),
            (_THIRD, _SORT, 32),
            (_FOURTH, _SORT, 48),
        ],
        [(ContextByte.OFFSET, _WHOLE, 32), (ContextByte.CLASS, _WHOLE, 24), (ContextByte.RANK, _WHOLE, 24)],
        [(ContextByte.STORED, _WHOLE, 24), (_LAST, _WHOLE, 16)],
        [(ContextByte.OFFSET, _WHOLE, 0), (ContextByte.CLASS_BEFORE, _WHOLE, 24)],
    ),
    Topic.SPELLING: _features(
        [(_LAST, _SORT, 48), (_SECOND, _SORT, 14), (_THIRD, _SORT, 9)],
        [(_LAST, _CASELESS, 28), (_SECOND, _CASELESS, 16), (_THIRD, _CASELESS, 8), (_FOURTH, _CASELESS, 4)],
        [(ContextByte.OFFSET, _WHOLE, 14), (_LAST, _SORT, 16), (ContextByte.CLASS_BEFORE, _WHOLE, 4)],
        [(_SECOND, _CASELESS, 8)],
        [(_LAST, _NOTHING, 32)],
    ),
}
