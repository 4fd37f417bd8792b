"""What the indexes cost in perplexity and save in cycles, on an Uno: size_or_speed.py TRAIN VALID

The texts are tokenized. Each row fits the same plan again with thinner or thicker indexes.
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from flashgram.boards import BOARDS
from flashgram.exporting.render.project import LIBRARY_FOLDER, write_project
from flashgram.fit.counts import count_corpus
from flashgram.fit.lexicon import lexicon_of
from flashgram.fit.material import material_of
from flashgram.fit.options import FitOptions
from flashgram.fit.single_fit import THOROUGH, SingleFit
from flashgram.fit.sources import TextSource
from flashgram.fit.vocabulary import rank_words
from flashgram.image import layout, reader, writer
from flashgram.measures.perplexity import evaluate
from flashgram.purposes.typing.purpose import Typing
from flashgram.text.corpus.tokenizer import Splitting
from flashgram.text.sources.reader import ReadOptions, read_corpus
from flashgram_host.build.project import open_project
from flashgram_host.build.toolchain import Choice, choose_toolchain
from flashgram_host.simulator.bench import DEFAULT, build_bench_sketch, read_timings
from flashgram_host.simulator.simavr import trace

UNO = BOARDS["uno"]
INDEXES = ((2, 1), (4, 2), (layout.SPELLING_RUN, writer.CONTEXTS_A_BUCKET), (32, 1000))
"""Words in a run of spellings, and the most trigram contexts in an average bucket."""


def measure(image, run, valid):
    with TemporaryDirectory() as folder:
        project = open_project(write_project(image, (), UNO, Path(folder)).directory)
        header = project.directory / LIBRARY_FOLDER / "fg_layout.h"
        header.write_text(header.read_text().replace(f"RUN = {layout.SPELLING_RUN}", f"RUN = {run}"))
        firmware = build_bench_sketch(project, choose_toolchain(UNO, Choice.AUTO))
        return evaluate(project.model, valid).adjusted_perplexity, read_timings(trace(UNO, firmware.hex))[DEFAULT]


def main():
    train, valid = (read_corpus([path], ReadOptions(Splitting.TOKENIZED))[0] for path in sys.argv[1:])
    plan = Typing().fit(TextSource(train), FitOptions(UNO.budget)).plan
    material = material_of(count_corpus(train), lexicon_of(train.spellings, train.splitting))
    ranking = rank_words(material, plan.words)
    print("| Words a run | Contexts a bucket | Adjusted perplexity | Cycles a word | Worst |\n" + "| --- " * 5 + "|")
    for run, bucket in INDEXES:
        with (
            patch.multiple(writer, SPELLING_RUN=run, CONTEXTS_A_BUCKET=bucket),
            patch.object(reader, "SPELLING_RUN", run),
        ):
            perplexity, timing = measure(SingleFit(material, ranking, plan, THOROUGH).image, run, valid)
        print(f"| {run} | {bucket} | {perplexity:.1f} | {timing.mean_cycles:,.0f} | {timing.worst_cycles:,} |")


if __name__ == "__main__":
    main()
