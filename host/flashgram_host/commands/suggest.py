"""`next` and `suggest`: the likeliest words of any model."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

import flashgram
from flashgram_host.options import AsJson, Count, Model, Prompt
from flashgram_host.terminal import END_OF_LINE, say, show, show_json

if TYPE_CHECKING:
    from flashgram.model import Prediction

app = typer.Typer()


@app.command("next")
def next_words(model: Model, prompt: Prompt = "", count: Count = 10, as_json: AsJson = False) -> None:
    """The likeliest next words."""
    _show_predictions(flashgram.load(model).next_words(prompt, count), as_json)


@app.command()
def suggest(
    model: Model,
    text: Annotated[
        str, typer.Argument(metavar="TEXT", help="What has been typed, in quotes.", show_default=False)
    ] = "",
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
        raise flashgram.FlashgramError("--layout is for a keypad. Add --keypad DIGITS, or leave it out.")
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
