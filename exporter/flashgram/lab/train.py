"""`flashgram.train()`: from sources to a full model's file."""

from pathlib import Path

from flashgram.errors import FlashgramError
from flashgram.files import replacing
from flashgram.jobs.arguments import Name, Names, OnRead, chosen, read_options
from flashgram.jobs.outputs import check_output_file
from flashgram.lab.full_model import FullModel
from flashgram.lab.options import Smoothing, TrainOptions
from flashgram.lab.storage import is_model_file, write_model
from flashgram.lab.training import drop_unused_words, train_model
from flashgram.measures.learned import learned_lines
from flashgram.progress import Progress, silent
from flashgram.text.privacy.rare_words import repeats_within_a_note
from flashgram.text.sources.given import GivenSources, as_sources
from flashgram.text.sources.reader import read_corpus


def train(
    sources: GivenSources,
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

    A source may also be text itself, as a string or a list of lines. The model is returned and, if there is an
    `output`, written to that file, which only the user can read.
    """
    options = TrainOptions(order, chosen(Smoothing, smoothing, "--smoothing"), discount, k)
    if not (sources := as_sources(sources)):
        raise FlashgramError("There is nothing to learn from. Name a vault, a folder or a text file.")
    reading = read_options(
        tokenized=tokenized,
        nltk=nltk,
        exclude=exclude,
        ban=ban,
        include_private=include_private,
        encoding=encoding,
        split=split,
    )
    if output is not None:
        paths = [source for source in sources if isinstance(source, str)]
        check_output_file(Path(output), paths, is_model_file, "a flashgram model")
    corpus, report = read_corpus(sources, reading, progress)
    if on_read:
        on_read(corpus, report)
    try:
        model = train_model(corpus, options, progress)
    except MemoryError:
        raise FlashgramError("Out of memory while counting. Lower --order, or train on less text.") from None
    if output is not None:
        with replacing(Path(output), private=True) as file:
            repeats = repeats_within_a_note(drop_unused_words(corpus))
            write_model(model, file, progress, learned_lines=learned_lines(corpus), repeats_within_a_note=repeats)
    return model
