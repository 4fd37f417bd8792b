"""Each smoother's perplexity, and KenLM's reading of our ARPA file: full_models.py TRAIN.txt TEST.txt (tokenized)."""

import argparse
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import kenlm

from flashgram.lab.arpa import write_arpa
from flashgram.lab.full_model import FullModel
from flashgram.lab.options import Smoothing, TrainOptions
from flashgram.lab.storage import load_model, write_model
from flashgram.lab.training import train_model
from flashgram.measures.perplexity import evaluate
from flashgram.text.sources.reader import ReadOptions, read_corpus
from flashgram.text.tokenizer import Splitting

ORDERS = (2, 3, 5)


def kenlm_perplexity(model: FullModel, lines: list[list[str]], path: Path) -> float:
    with path.open("wb") as file:
        write_arpa(model, file)
    theirs = kenlm.Model(str(path))
    return 10 ** -(sum(theirs.score(" ".join(line)) for line in lines) / sum(len(line) + 1 for line in lines))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("train")
    parser.add_argument("test")
    arguments = parser.parse_args()
    train, test = (read_corpus([path], ReadOptions(Splitting.TOKENIZED))[0] for path in vars(arguments).values())
    lines = [words for line in Path(arguments.test).read_text("utf-8").split("\n") if (words := line.split())]
    print("| Smoother | Order", " | Order ".join(map(str, ORDERS)), "|\n" + "| --- " * (len(ORDERS) + 1) + "|")
    for smoothing in Smoothing:
        models = [train_model(train, TrainOptions(order, smoothing)) for order in ORDERS]
        scores = [evaluate(model, test) for model in models]
        cells = [f"{s.zero_tokens / s.tokens:.0%} zeros" if s.zero_tokens else f"{s.perplexity:,.2f}" for s in scores]
        print(f"| {smoothing.value} |", " | ".join(cells), "|")
    with TemporaryDirectory() as scratch:
        path = Path(scratch, "model")
        cells = [f"{kenlm_perplexity(model, lines, path):,.2f}" for model in models]
        print("| the same, as ARPA read by KenLM |", " | ".join(cells), "|")
        with path.open("wb") as file:
            write_model(models[-1], file)
        times = [time.process_time()]
        model = load_model(path)
    times.append(time.process_time())
    model.probabilities(test)
    times.append(time.process_time())
    for line in lines:
        for place, word in enumerate([*line, None]):
            model.probability(word, line[:place])
    load, whole, each = (stop - start for start, stop in zip(times, [*times[1:], time.process_time()], strict=True))
    print(f"\nOrder {model.order}: loading {load:.2f} s; scoring {len(test.tokens):,} tokens {whole:.2f} s at once,")
    print(f"{each:.2f} s one by one.")


if __name__ == "__main__":
    main()
