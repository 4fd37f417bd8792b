"""How an export's lines read, and what exporting costs: writing.py SOURCE [options of export]

How well they are put together takes an outside judge; docs/benchmarks.md says which.
"""

import sys
from itertools import islice, pairwise
from tempfile import TemporaryDirectory

import flashgram
from flashgram.measures.copying import copy_rate
from flashgram.model import Sampling
from flashgram.text.sources.reader import read_corpus
from processes import FLASHGRAM, measure

LINES, PAIRS = 400, 1500


def is_whole_sentence(line):
    """It starts with no small letter, and ends in a stop that the model drew."""
    return line.ended and not line.continuation[:1].islower() and line.continuation.endswith((".", "!", "?"))


def stutters(words):
    """Whether a token or a phrase of up to four comes three times running."""
    return any(
        words[at : at + 3 * size] == words[at : at + size] * 3 for size in range(1, 5) for at in range(len(words))
    )


def main():
    with TemporaryDirectory() as folder:
        command = [FLASHGRAM, "export", *sys.argv[1:], "-o", folder]
        cost = measure(*command)
        model = flashgram.load(folder)
        lines = list(islice(model.generate("", Sampling()), LINES))
    print(f"export: {cost.seconds:.1f} s, {cost.megabytes:.0f} MB, {len(model.image):,} bytes")
    pairs = list(pairwise(" ".join(line.continuation for line in lines).lower().split()))[:PAIRS]
    print(f"words a line: {sum(len(line.continuation.split()) for line in lines) / LINES:.1f}")
    print(f"whole sentences: {sum(map(is_whole_sentence, lines)) / LINES:.1%}")
    print(f"distinct lines: {len({line.words for line in lines}) / LINES:.1%}")
    print(f"distinct among the first {len(pairs):,} word pairs: {len(set(pairs)) / len(pairs):.0%}")
    print(f"stutter: {sum(stutters(line.words) for line in lines) / LINES:.1%}")
    print(f"8-word spans copied: {copy_rate(read_corpus(sys.argv[1:2])[0], [line.words for line in lines]):.1%}")


if __name__ == "__main__":
    main()
