"""Time and peak memory of reading each source, in a process of its own: reading.py [--tokenized] SOURCE... (Linux)."""

import argparse
import resource
import time
from concurrent.futures import ProcessPoolExecutor

from flashgram.corpus.tokenizer import Splitting
from flashgram.sources.reader import ReadOptions, read_corpus


def measure(source: str, splitting: Splitting) -> str:
    wall, cpu = time.perf_counter(), time.process_time()
    corpus, _ = read_corpus([source], ReadOptions(splitting))
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    return f"{len(corpus.tokens):>12,} tokens {wall:7.2f} s {cpu:7.2f} s CPU {megabytes:6.0f} MB  {source}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sources", nargs="+")
    parser.add_argument("--tokenized", action="store_true")
    arguments = parser.parse_args()
    splitting = Splitting.TOKENIZED if arguments.tokenized else Splitting.PROSE
    for source in arguments.sources:
        with ProcessPoolExecutor(1) as process:
            print(process.submit(measure, source, splitting).result())


if __name__ == "__main__":
    main()
