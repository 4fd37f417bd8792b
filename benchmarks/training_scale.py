"""How training at order 4 grows with the text: training_scale.py SMALL.txt LARGER.txt ... (tokenized files).

synthetic_corpus.py writes such files. Each is trained on by a whole process, with modified Kneser-Ney.
"""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

from processes import FLASHGRAM, measure


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("texts", type=Path, nargs="+")
    print("| Words | Seconds | Peak MB | File MB | Seconds per million | MB per million |\n" + "| --- " * 6 + "|")
    for text in parser.parse_args().texts:
        with text.open("rb") as file:
            words = sum(len(line.split()) for line in file)
        with TemporaryDirectory() as scratch:
            model = Path(scratch, "model")
            cost = measure(FLASHGRAM, "train", text, "--tokenized", "--order", "4", "-o", model)
            size = model.stat().st_size / 1e6
        rates = f"{cost.seconds / words * 1e6:.2f} | {cost.megabytes / words * 1e6:.0f}"
        print(f"| {words:,} | {cost.seconds:.1f} | {cost.megabytes:,.0f} | {size:,.0f} | {rates} |", flush=True)


if __name__ == "__main__":
    main()
