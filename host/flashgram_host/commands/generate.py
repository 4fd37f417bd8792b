"""`generate`, `next` and `suggest`: lines and likely words from any model, full or exported."""

import math
from dataclasses import asdict
from itertools import chain, islice
from typing import TYPE_CHECKING, Annotated

import typer

import flashgram
from flashgram import FlashgramError
from flashgram_host.notices import say_if_last_word_is_unknown
from flashgram_host.options import AsJson, Count, Model, Prompt
from flashgram_host.terminal import END_OF_LINE, say, show, show_json

if TYPE_CHECKING:
    from flashgram.model import Prediction


def generate(
    model: Model,
    prompt: Prompt = "",
    seed: Annotated[int, typer.Option(min=0, max=2**32 - 1, help="The same seed gives the same lines.")] = 1,
    temperature: Annotated[float, typer.Option(min=0, help="0 is greedy; above 1 is more random.")] = 1.0,
    top_k: Annotated[int, typer.Option(min=0, help="Choose among so many of the likeliest words; 0 is all.")] = 0,
    length: Annotated[int, typer.Option(min=1, help="Cut a line off after so many tokens.")] = 60,
    tries: Annotated[
        int | None,
        typer.Option(min=1, help="1 is plain sampling, word by word; more look longer for a whole sentence."),
    ] = None,
    width: Annotated[
        int, typer.Option(min=0, help="A whole sentence of at most so many characters, with the prompt; 0 is any.")
    ] = 0,
    about: Annotated[str, typer.Option(metavar="WORD", help="A word, or two in a row, that the line must hold.")] = "",
    count: Count = 1,
    as_json: AsJson = False,
) -> None:
    """Continue a prompt, or answer a question. An export gives what its board would."""
    if not math.isfinite(temperature):
        raise FlashgramError(f"--temperature takes a number, not {temperature}.")
    loaded = flashgram.load(model)
    say_if_last_word_is_unknown(loaded, prompt)
    written = loaded.generate(prompt, flashgram.Sampling(seed, temperature, top_k, length, tries, width, about))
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


def next_words(model: Model, prompt: Prompt = "", count: Count = 10, as_json: AsJson = False) -> None:
    """The likeliest next words."""
    _show_predictions(flashgram.load(model).next_words(prompt, count), as_json)


def suggest(
    model: Model,
    text: Annotated[str, typer.Argument(metavar="TEXT", help="What has been typed, in quotes.")] = "",
    keypad: Annotated[
        str | None, typer.Option(metavar="DIGITS", help="The words for these phone keys, after the text.")
    ] = None,
    layout: Annotated[
        str | None, typer.Option(metavar="KEYS", help='Keys of your own, as in "1abcdef 2ghijkl 3mnopqr 4stuvwxyz".')
    ] = None,
    count: Count = 3,
    as_json: AsJson = False,
) -> None:
    """The best completions of the last, unfinished word. After a space, the best next words."""
    if layout is not None and keypad is None:
        raise FlashgramError("--layout is for a keypad. Add --keypad DIGITS, or leave it out.")
    loaded = flashgram.load(model)
    found = loaded.suggest(text, count) if keypad is None else loaded.keypad(text, keypad, count, layout=layout)
    _show_predictions(found, as_json)


def _show_predictions(predictions: "list[Prediction]", as_json: bool) -> None:
    if as_json:
        show_json(list(map(asdict, predictions)))
        return
    if not predictions:
        say("The model has no word that begins so and can follow here.")
    width = max((len(prediction.word or END_OF_LINE) for prediction in predictions), default=0)
    for prediction in predictions:
        show(f"{prediction.word or END_OF_LINE:<{width}}  {prediction.probability:8.3%}")
