"""How an export's lines read, and what exporting costs: writing.py SOURCE [options of export]"""

import json
import subprocess
import sys
from itertools import islice
from tempfile import TemporaryDirectory

import flashgram
from flashgram.model import Sampling
from processes import FLASHGRAM, measure

LINES = 500


def stutters(words):
    """Whether a token or a phrase of up to four comes three times running."""
    return any(
        words[at : at + 3 * size] == words[at : at + size] * 3 for size in range(1, 5) for at in range(len(words))
    )


def main():
    with TemporaryDirectory() as folder:
        command = [FLASHGRAM, "export", *sys.argv[1:], "-o", folder]
        cost = measure(*command)
        summary = json.loads(subprocess.run([*command, "--json"], capture_output=True, check=True).stdout)
        lines = list(islice(flashgram.load(folder).generate("", Sampling()), LINES))
    print(f"export: {cost.seconds:.1f} s, {cost.megabytes:.0f} MB, {summary['model_bytes']:,} bytes")
    print(f"held-out adjusted perplexity: {summary['held_out_perplexity']:.0f}")
    print(f"distinct: {len({line.words for line in lines}) / LINES:.1%}")
    print(f"end by themselves: {sum(line.ended for line in lines) / LINES:.1%}")
    print(f"stutter: {sum(stutters(line.words) for line in lines) / LINES:.1%}")
    print(f"8-word spans copied: {summary['copy_rate']:.1%}")


if __name__ == "__main__":
    main()
