"""Time and peak memory of reading each source, in a process of its own (Linux)."""

import argparse
import subprocess
import sys
from typing import NamedTuple

# Loading the readers and compiling their patterns counts. In earlier releases they lay outside flashgram.text.
PROGRAM = """
import importlib, importlib.util, resource, sys, time
import numpy
start = time.process_time()
package = "flashgram.text" if importlib.util.find_spec("flashgram.text") else "flashgram"
reader = importlib.import_module(f"{package}.sources.reader")
Splitting = importlib.import_module(f"{package}.corpus.tokenizer").Splitting
corpus, _ = reader.read_corpus([sys.argv[1]], reader.ReadOptions(Splitting(sys.argv[2])))
print(time.process_time() - start, len(corpus.tokens), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024)
"""


class Run(NamedTuple):
    seconds: float
    tokens: float
    megabytes: float


def measure(source: str, splitting: str, python: str = sys.executable) -> Run:
    command = [python, "-c", PROGRAM, source, splitting]
    return Run(*map(float, subprocess.check_output(command).split()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sources", nargs="+")
    parser.add_argument("--tokenized", action="store_true")
    parser.add_argument("--runs", type=int, default=3, help="the quickest counts")
    parser.add_argument("--against", metavar="PYTHON", help="the Python of another installation, to run in turns")
    arguments = parser.parse_args()
    splitting = "tokenized" if arguments.tokenized else "prose"
    for source in arguments.sources:
        runs, others = [], []
        for _ in range(arguments.runs):
            runs.append(measure(source, splitting))
            if arguments.against:
                others.append(measure(source, splitting, arguments.against))
        run = min(runs)
        ratio = f" {run.seconds / min(others).seconds:5.2f} times as long" if others else ""
        print(f"{run.tokens:>12,.0f} tokens {run.seconds:7.2f} s CPU {run.megabytes:6.0f} MB{ratio}  {source}")


if __name__ == "__main__":
    main()
