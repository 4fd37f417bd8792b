"""What the letter model looks at. An image holds its features, so these may change without breaking any packet."""

from flashgram.runtime.reference.messages.letter_coder import DecisionKind, Place, Term

_WHOLE = 0xFF
_CASELESS = 0xDF  # alike for a capital and its lower case, in ASCII, Latin-1 and Russian
_SORT = 0xE0  # tells capitals, small letters, and digits and signs apart
_NOTHING = 0

_LAST, _SECOND, _THIRD, _FOURTH = range(Place.RECENT, Place.RECENT + 4)


def _terms(*chains: list[tuple[int, int, int]]) -> list[Term]:
    """A chain looks at one more byte with each term: its place, its mask, and the factor that learning starts from."""
    return [Term(not number, *term) for chain in chains for number, term in enumerate(chain)]


FEATURES = {
    DecisionKind.SPACING: _terms(
        [(Place.CLASS, _WHOLE, 80), (Place.RANK, _WHOLE, 16)],
        [(_LAST, _SORT, 64), (Place.CLASS, _WHOLE, 48)],
        [(Place.CLASS_BEFORE, _WHOLE, 20), (Place.RANK_BEFORE, _WHOLE, 16)],
        [(_LAST, _WHOLE, 32), (_SECOND, _SORT, 16), (Place.CLASS, _WHOLE, 12)],
    ),
    DecisionKind.KNOWN: _terms(
        [
            (Place.STORED, _SORT, 100),
            (_LAST, _SORT, 90),
            (_SECOND, _SORT, 48),
            (_THIRD, _SORT, 32),
            (_FOURTH, _SORT, 48),
        ],
        [(Place.OFFSET, _WHOLE, 32), (Place.CLASS, _WHOLE, 24), (Place.RANK, _WHOLE, 24)],
        [(Place.STORED, _WHOLE, 24), (_LAST, _WHOLE, 16)],
        [(Place.OFFSET, _WHOLE, 0), (Place.CLASS_BEFORE, _WHOLE, 24)],
    ),
    DecisionKind.SPELLING: _terms(
        [(_LAST, _SORT, 48), (_SECOND, _SORT, 14), (_THIRD, _SORT, 9)],
        [(_LAST, _CASELESS, 28), (_SECOND, _CASELESS, 16), (_THIRD, _CASELESS, 8), (_FOURTH, _CASELESS, 4)],
        [(Place.OFFSET, _WHOLE, 14), (_LAST, _SORT, 16), (Place.CLASS_BEFORE, _WHOLE, 4)],
        [(_SECOND, _CASELESS, 8)],
        [(_LAST, _NOTHING, 32)],
    ),
}
