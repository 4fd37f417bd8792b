"""`next` and `suggest`: the likeliest words of any model."""

from dataclasses import asdict
from typing import TYPE_CHECKING

import typer

import flashgram
from flashgram_host.options import (
    AsJson,
    Count,
    Model,
    Prompt,
    Text,
)
from flashgram_host.terminal import END_OF_LINE, say, show, show_json

if TYPE_CHECKING:
    from flashgram.model import Prediction

app = typer.Typer()


@app.command("next")
def next_words(model: Model, prompt: Prompt = "", count: Count = 10, as_json: AsJson = False) -> None:
    """The likeliest next words."""
    _show_predictions(flashgram.load(model).next_words(prompt, count), as_json)


@app.command()
def suggest(model: Model, text: Text, count: Count = 3, as_json: AsJson = False) -> None:
    """The best completions of the last, unfinished word. After a space, the best next words."""
    _show_predictions(flashgram.load(model).suggest(text, count), as_json)


def _show_predictions(predictions: "list[Prediction]", as_json: bool) -> None:
    if as_json:
        show_json(list(map(asdict, predictions)))
        return
    if not predictions:
        say("The model has no word that begins so and can follow here.")
    width = max((len(prediction.word or END_OF_LINE) for prediction in predictions), default=0)
    for prediction in predictions:
        show(f"{prediction.word or END_OF_LINE:<{width}}  {prediction.probability:8.3%}")
