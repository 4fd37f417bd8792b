"""Write a SYNTHETIC tokenized corpus that grows as WikiText-103 does: synthetic_corpus.py WORDS FILE [--count].

It stands in for that set when time and memory are measured. Its words are made up, so its perplexity means nothing.
The aim at 103 million words is WikiText-103's 268,000 types and about 41 million three-word contexts.

Words follow Zipf's law. Each context of one or two words has its own endless list of favourite continuations, which a
hash of the context and a rank picks, so the text repeats itself as language does and nothing has to be stored.
"""

import argparse
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

TYPES = 335_000
"""About a fifth of them never turn up in 103 million words."""
KNEE = 8_000
"""The rank past which frequencies fall faster, as they do in large corpora."""
FROM_TWO_WORDS, FROM_ONE_WORD = 0.35, 0.57
"""The shares of words that each length of context picks; the rest take no notice of context."""
RANK_TAILS = 0.7, 0.28
"""For each of them, a favourite's rank exceeds r with probability r ** -tail."""
LONGEST_LINE = 176
_LINES_AT_ONCE = 10_000
_TABLE_BITS = 25
_SYLLABLES = [consonant + vowel for consonant in "bdfghklmnprstvwz" for vowel in "aeiou"]


def spell(rank: int) -> str:
    """Frequent words are short."""
    rest, syllable = divmod(rank, len(_SYLLABLES))
    return (spell(rest - 1) if rest else "") + _SYLLABLES[syllable]


def zipf_table() -> NDArray[np.int32]:
    """Word ids from 1, each as often as it is likely."""
    ranks = np.arange(1, TYPES + 1)
    weights = 1 / (ranks + 0.6) / (1 + ranks / KNEE) ** 0.75
    ends = np.rint(np.cumsum(weights) / weights.sum() * 2**_TABLE_BITS).astype(np.int64)
    return np.repeat(ranks.astype(np.int32), np.diff(ends, prepend=0))


def scramble(keys: NDArray[np.uint64]) -> NDArray[np.uint64]:
    for multiplier in (0x9E3779B97F4A7C15, 0xD6E8FEB86659FD93, 0x9E3779B97F4A7C15):
        keys = (keys ^ keys >> np.uint64(32)) * np.uint64(multiplier)
    return keys


def batches(words: int, seed: int) -> Iterator[NDArray[np.int32]]:
    """Word ids, with 0 after each line. A shorter corpus is the start of a longer one."""
    generator, table = np.random.default_rng(seed), zipf_table()
    while words:
        lines = np.zeros((LONGEST_LINE + 3, _LINES_AT_ONCE), np.uint64)
        for place in range(2, LONGEST_LINE + 2):
            source, chance = generator.random((2, _LINES_AT_ONCE))
            two_words = source < FROM_TWO_WORDS
            rank = np.minimum((1 - chance) ** (-1 / np.where(two_words, *RANK_TAILS)), 2**23).astype(np.uint64)
            keys = rank << 40 | np.where(two_words, lines[place - 2] + 1, 0) << 20 | lines[place - 1]
            free = (source >= FROM_TWO_WORDS + FROM_ONE_WORD) | (place == 2)
            keys[free] = generator.integers(2**63, size=free.sum())
            lines[place] = table[scramble(keys) >> (64 - _TABLE_BITS)]
        lengths = generator.integers(1, LONGEST_LINE + 1, _LINES_AT_ONCE)
        lengths = np.diff(np.minimum(np.cumsum(lengths), words), prepend=0)
        words -= int(lengths.sum())
        lines = lines[2:].T
        lines[np.arange(_LINES_AT_ONCE), lengths] = 0
        yield lines[(np.arange(LONGEST_LINE + 1) <= lengths[:, None]) & (lengths[:, None] > 0)].astype(np.int32)


def distinct(tokens: NDArray[np.int32], length: int) -> int:
    """How many different runs of so many words the lines hold."""
    keys, within_line = np.int64(0), np.True_
    for offset in range(length):
        part = tokens[offset : len(tokens) - length + 1 + offset]
        keys, within_line = keys << 20 | part, within_line & (part != 0)
    ordered = np.sort(keys[within_line])
    return 1 + int(np.count_nonzero(ordered[1:] != ordered[:-1]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("words", type=lambda text: int(float(text)), help="such as 103e6")
    parser.add_argument("file", type=Path)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", action="store_true", help="count types and contexts (3 GB at 103e6)")
    arguments = parser.parse_args()
    spellings = np.array(["\n", *(spell(rank) + " " for rank in range(TYPES))], object)
    kept = []
    with arguments.file.open("w", encoding="utf-8", newline="\n") as file:
        for batch in batches(arguments.words, arguments.seed):
            file.write("".join(spellings[batch].tolist()))
            if arguments.count:
                kept.append(batch)
    print(f"Synthetic text: {arguments.words:,} words")
    if arguments.count:
        tokens = np.concatenate(kept)
        for length, name in enumerate(("types", "two-word contexts", "three-word contexts"), 1):
            print(f"{distinct(tokens, length):,} {name}")


if __name__ == "__main__":
    main()
