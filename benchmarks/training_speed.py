"""Train at order 4 on a tokenized file with flashgram and with the usual Python tools: training_speed.py TRAIN.txt.

Each is a whole process, start-up included; only flashgram also saves its model. The quick ones take turns, and each
one's median run is shown.
"""

import argparse
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from processes import FLASHGRAM, measure

LINES = """
import sys
lines = (words for line in open(sys.argv[1], encoding="utf-8") if (words := line.split()))
"""
RIVALS = {
    "dict of dicts from nltk.ngrams": """
from collections import defaultdict
from nltk import ngrams
model = defaultdict(lambda: defaultdict(int))
for words in lines:
    for a, b, c, word in ngrams(words, 4, pad_left=True, pad_right=True):
        model[a, b, c][word] += 1
""",
    "markovify, state of 3": """
import markovify
markovify.Chain(lines, state_size=3)
""",
    "nltk.lm, MLE": """
from nltk.lm import MLE
from nltk.lm.preprocessing import padded_everygram_pipeline
MLE(4).fit(*padded_everygram_pipeline(4, list(lines)))
""",
}
SLOW = "nltk.lm, MLE"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("text", type=Path)
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--quick", action="store_true", help="leave out nltk.lm")
    arguments = parser.parse_args()
    with TemporaryDirectory() as scratch:
        train = [FLASHGRAM, "train", arguments.text, "--tokenized", "--order", "4", "-o", Path(scratch, "model")]
        commands = {f"flashgram, {name}": [*train, "--smoothing", name] for name in ("mle", "modified-kneser-ney")}
        commands |= {name: [sys.executable, "-c", LINES + script, arguments.text] for name, script in RIVALS.items()}
        costs = {name: [] for name in commands if name != SLOW or not arguments.quick}
        for run in range(arguments.runs):
            for name in costs:
                if name != SLOW or run == 0:
                    costs[name].append(measure(*commands[name]))
    medians = {name: sorted(runs, key=lambda cost: cost.seconds)[len(runs) // 2] for name, runs in costs.items()}
    ours = medians["flashgram, mle"]
    print("| Trainer | Seconds | CPU seconds | MB | Time ratio | Memory ratio |\n" + "| --- " * 6 + "|")
    for name, cost in medians.items():
        ratios = f"{cost.seconds / ours.seconds:.1f} | {cost.megabytes / ours.megabytes:.1f}"
        print(f"| {name} | {cost.seconds:.2f} | {cost.cpu_seconds:.2f} | {cost.megabytes:,.0f} | {ratios} |")


if __name__ == "__main__":
    main()
