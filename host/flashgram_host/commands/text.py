"""`flashgram text`: the text as it is read, before a model is fitted to it."""

from typing import TYPE_CHECKING, Annotated, Any

import typer

from flashgram_host.options import Sources, describe_reading, reads_text
from flashgram_host.terminal import printable, progress_bars, say

if TYPE_CHECKING:
    from flashgram.text.corpus import Corpus


@reads_text()
def text(
    sources: Sources,
    skipped: Annotated[bool, typer.Option("--skipped", help="Name every file that was skipped or cut.")] = False,
    **reading: Any,
) -> None:
    """Print the text that is read from the sources.

    One sequence a line, with spaces between the tokens. Of a word list, one word a line.
    """
    from flashgram.api import read_options
    from flashgram.text.sources.wordlist import read_with_word_lists

    with progress_bars() as progress:
        corpus, lists, report = read_with_word_lists(sources, read_options(**reading), progress)
    if corpus:
        describe_reading(corpus, report, name_all=skipped)
        _print_lines(corpus)
    for listed in lists:
        say(f"Read {len(listed.counts):,} words from the list {listed.source}.")
        print("\n".join(map(printable, listed.counts)), flush=True)


def _print_lines(corpus: "Corpus") -> None:
    import numpy as np

    from flashgram.text.corpus import END, UNKNOWN, in_batches
    from flashgram.text.sources.wikitext import PLACEHOLDER

    words = np.array(list(map(printable, corpus.words)), object)
    words[UNKNOWN] = PLACEHOLDER
    spaced = words + " "
    words[END] = spaced[END] = "\n"
    for part in in_batches(corpus.tokens):
        pieces, last_in_line = spaced[part], np.flatnonzero(part[1:] == END)
        pieces[last_in_line] = words[part[last_in_line]]
        # Flushed here, where typer ends quietly on a closed pipe.
        print("".join(pieces.tolist()), end="", flush=True)
