"""Train at order 4 on a tokenized file with flashgram and with the usual Python tools: training_speed.py TRAIN.txt.

Each is a whole process, start-up included; the Python tools save no model. KenLM's trainer writes an ARPA file, so its
peer is `train` and `arpa` together. The quick ones take turns, and each one's median run is shown.
"""

import argparse
import shlex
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
    parser.add_argument("--lmplz", type=Path, help="KenLM's trainer, if you have built it")
    arguments = parser.parse_args()
    with TemporaryDirectory() as scratch:
        model, arpa, text = (str(Path(scratch, name)) for name in ("model", "arpa", "text"))
        train = [FLASHGRAM, "train", str(arguments.text), "--tokenized", "--order", "4", "-o", model]
        both = f"{shlex.join(train)} && {shlex.join([FLASHGRAM, 'arpa', model, '-o', arpa])}"
        commands = {"flashgram train": train, "flashgram train and arpa": ["sh", "-c", both]}
        if arguments.lmplz:  # it refuses <unk> as a word
            Path(text).write_bytes(arguments.text.read_bytes().replace(b"<unk>", b"<rare>"))
            commands["KenLM's lmplz"] = [arguments.lmplz, "-o4", "-S1G", "--text", text, "--arpa", f"{arpa}-kenlm"]
        commands |= {name: [sys.executable, "-c", LINES + script, arguments.text] for name, script in RIVALS.items()}
        costs = {name: [] for name in commands if name != SLOW or not arguments.quick}
        for run in range(arguments.runs):
            for name in costs:
                if name != SLOW or run == 0:
                    costs[name].append(measure(*commands[name]))
    medians = {name: sorted(runs, key=lambda cost: cost.seconds)[len(runs) // 2] for name, runs in costs.items()}
    ours = medians["flashgram train"]
    print("| Trainer | Seconds | CPU seconds | MB | Time ratio | Memory ratio |\n" + "| --- " * 6 + "|")
    for name, cost in medians.items():
        ratios = f"{cost.seconds / ours.seconds:.1f} | {cost.megabytes / ours.megabytes:.1f}"
        print(f"| {name} | {cost.seconds:.2f} | {cost.cpu_seconds:.2f} | {cost.megabytes:,.0f} | {ratios} |")


if __name__ == "__main__":
    main()
