"""One swapped, wrong, missing or extra letter. Mirrors firmware/src/typing/fg_typos.c."""

FEWEST_LETTERS = 3
"""And so few say too little about a longer word, so they must be all of it."""


def typo_weight(word: bytes, typed: bytes) -> int:
    """In eighths, what a word counts for if it begins with what was typed but for one typo; else 0.

    Both are in plain letters. An extra or a wrong letter could have been any other as well, so it counts for less.
    """
    whole = len(typed) == FEWEST_LETTERS
    while word and word[:1] == typed[:1]:
        word, typed = word[1:], typed[1:]
    swapped, missing, wrong, extra = typed[1::-1] + typed[2:], word[:1] + typed, word[:1] + typed[1:], typed[1:]

    def is_meant(*beginnings: bytes) -> bool:
        return word in beginnings if whole else word.startswith(beginnings)

    return 8 if not typed or is_meant(swapped, missing) else int(is_meant(wrong, extra))
