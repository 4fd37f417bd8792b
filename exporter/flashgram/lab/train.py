"""`flashgram.train()`: from sources to a full model's file."""

from pathlib import Path

from flashgram.errors import FlashgramError
from flashgram.files import replacing
from flashgram.jobs.arguments import Name, Names, OnRead, chosen, listed
from flashgram.jobs.outputs import check_output_file
from flashgram.lab.full_model import FullModel
from flashgram.lab.options import Smoothing, TrainOptions
from flashgram.lab.storage import is_model_file, write_model
from flashgram.lab.training import train_model
from flashgram.measures.learned import learned_lines
from flashgram.progress import Progress, silent
from flashgram.text.corpus.tokenizer import Splitting
from flashgram.text.sources.reader import ReadOptions, read_corpus


def train(
    sources: Names,
    output: Name | None = None,
    *,
    order: int = 3,
    smoothing: Smoothing | str = Smoothing.MODIFIED_KNESER_NEY,
    discount: float | None = None,
    k: float | None = None,
    tokenized: bool = False,
    nltk: bool = False,
    exclude: Names = None,
    ban: Names = None,
    include_private: bool = False,
    encoding: str = "utf-8",
    split: str = "train",
    progress: Progress = silent,
    on_read: OnRead | None = None,
) -> FullModel:
    """Train a full n-gram model, as `flashgram train` does with the options of the same names.

    The model is returned and, if there is an `output`, written to that file.
    """
    options = TrainOptions(order, chosen(Smoothing, smoothing, "--smoothing"), discount, k)
    if not (sources := listed(sources)):
        raise FlashgramError("There is nothing to learn from. Name a vault, a folder or a text file.")
    if tokenized and nltk:
        raise FlashgramError("--tokenized and --nltk are two ways to split words. Choose one.")
    if output is not None:
        check_output_file(Path(output), sources, is_model_file, "a flashgram model")
    splitting = Splitting.TOKENIZED if tokenized else Splitting.NLTK if nltk else Splitting.PROSE
    reading = ReadOptions(splitting, listed(exclude), list(map(Path, listed(ban))), encoding, split, include_private)
    corpus, report = read_corpus(sources, reading, progress)
    if on_read:
        on_read(corpus, report)
    learned = learned_lines(corpus)
    try:
        model = train_model(corpus, options, progress)
    except MemoryError:
        raise FlashgramError("Out of memory while counting. Lower --order, or train on less text.") from None
    if output is not None:
        with replacing(Path(output)) as file:
            write_model(model, file, progress, learned)
    return model
