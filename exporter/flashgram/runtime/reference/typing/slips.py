"""One swapped, wrong, missing or extra letter. Mirrors firmware/src/typing/fg_slips.c."""

FEWEST_LETTERS = 3
"""And so few say too little about a longer word, so they must be all of it."""


def is_one_slip_away(word: bytes, typed: bytes) -> bool:
    """Whether the word begins with what was typed, but for one slip. Both are in plain letters."""
    whole = len(typed) == FEWEST_LETTERS
    while word and word[:1] == typed[:1]:
        word, typed = word[1:], typed[1:]
    extra, missing, wrong, swapped = typed[1:], word[:1] + typed, word[:1] + typed[1:], typed[1::-1] + typed[2:]
    meant = (extra, missing, wrong, swapped)
    return not typed or (word in meant if whole else word.startswith(meant))
