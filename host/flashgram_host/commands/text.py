"""`flashgram text`: what a model would learn from."""

from typing import Annotated

import typer

from flashgram_host.options import (
    Bans,
    Encoding,
    Exclude,
    IncludePrivate,
    Nltk,
    Sources,
    Split,
    Tokenized,
    read_options,
    read_with_report,
)
from flashgram_host.terminal import printable

app = typer.Typer()

_SLICE = 1 << 16


@app.command()
def text(
    sources: Sources,
    tokenized: Tokenized = False,
    nltk: Nltk = False,
    exclude: Exclude = None,
    ban: Bans = None,
    include_private: IncludePrivate = False,
    encoding: Encoding = "utf-8",
    split: Split = "train",
    skipped: Annotated[bool, typer.Option("--skipped", help="Name every file that was skipped or cut.")] = False,
) -> None:
    """Print what a model would learn from.

    One sequence a line, with spaces between the tokens.
    """
    import numpy as np

    from flashgram.text.corpus.corpus import END, UNKNOWN
    from flashgram.text.sources.wikitext import PLACEHOLDER

    options = read_options(tokenized, exclude, ban, encoding, nltk=nltk, split=split, include_private=include_private)
    corpus, _ = read_with_report(sources, options, name_all=skipped)
    words = [printable(word) for word in corpus.words]
    words[END], words[UNKNOWN] = "\n", PLACEHOLDER
    # Each word twice: as it stands last in its line, and with the space that follows it elsewhere.
    forms = np.array([words, [word + " " for word in words]], object)
    forms[1, END] = "\n"
    for start in range(0, len(corpus.tokens), _SLICE):
        part = corpus.tokens[start : start + _SLICE + 1]
        spaced = (np.roll(part, -1) != END).astype(np.intp)
        # Flushed here, where typer ends quietly on a closed pipe.
        print("".join(forms[spaced, part][:_SLICE]), end="", flush=True)
