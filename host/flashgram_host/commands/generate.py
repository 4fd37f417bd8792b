"""`generate`: lines from any model, full or exported."""

import math
from itertools import chain, islice
from typing import Annotated

import typer

import flashgram
from flashgram import FlashgramError
from flashgram_host.notices import say_if_last_word_is_unknown
from flashgram_host.options import AsJson, Count, Model, Prompt
from flashgram_host.terminal import say, show, show_json

app = typer.Typer()


@app.command()
def generate(
    model: Model,
    prompt: Prompt = "",
    seed: Annotated[int, typer.Option(min=0, max=2**32 - 1, help="The same seed gives the same lines.")] = 1,
    temperature: Annotated[float, typer.Option(min=0, help="0 is greedy; above 1 is wilder.")] = 1.0,
    top_k: Annotated[int, typer.Option(min=0, help="Choose among so many of the likeliest words; 0 is all.")] = 0,
    length: Annotated[int, typer.Option(min=1, help="Cut a line off after so many tokens.")] = 60,
    tries: Annotated[
        int | None,
        typer.Option(min=1, help="1 is plain sampling, word by word; more look longer for a whole sentence."),
    ] = None,
    width: Annotated[
        int, typer.Option(min=0, help="A whole sentence of at most so many characters, with the prompt; 0 is any.")
    ] = 0,
    about: Annotated[
        str, typer.Option(metavar="WORD", help="A word, or two in a row, that the line must hold.", show_default=False)
    ] = "",
    count: Count = 1,
    as_json: AsJson = False,
) -> None:
    """Continue a prompt, or answer a question. An export gives what its board would."""
    from flashgram import Sampling

    if not math.isfinite(temperature):
        raise FlashgramError(f"--temperature takes a number, not {temperature}.")
    loaded = flashgram.load(model)
    say_if_last_word_is_unknown(loaded, prompt)
    written = loaded.generate(prompt, Sampling(seed, temperature, top_k, length, tries, width, about))
    first = next(written)
    if first.off_topic:
        say(f"The model knows nothing about that{', so it writes about something else' * bool(first.words)}.")
    lines = islice(chain([first], written), count)
    if as_json:
        show_json(
            [
                {"prompt": prompt, "continuation": line.continuation, "ended": line.ended, "cycle": line.cycle}
                | ({"off_topic": True} if line.off_topic else {})
                for line in lines
            ]
        )
        return
    for line in lines if first.words or not first.off_topic else ():
        show(line.continuation)
        if line.cycle:
            say(f"Stopped at a cycle of period {len(line.cycle)}: {' '.join(line.cycle)}")
