"""The ready-made models. Their bytes never change: a better model gets the next number, and a label of its own."""

from dataclasses import dataclass
from importlib.resources import files

from flashgram.reporting import FlashgramError

PREFIX = "ready:"
NO_LABEL = 0
"""Stands for every model that is not ready-made."""

_SOURCES = (
    "Tatoeba (https://tatoeba.org), by its contributors, CC BY 2.0 FR (https://tatoeba.org/en/terms_of_use).",
    "The Self-dialogue Corpus (https://github.com/jfainberg/self_dialogue_corpus), by Joachim Fainberg, Ben Krause "
    "and others, copyright 2017, BSD 3-Clause License (https://opensource.org/license/bsd-3-clause).",
    "The sentences of Mozilla's Common Voice (https://commonvoice.mozilla.org), CC0.",
    "Model-written messages, under flashgram's MIT License.",
)


@dataclass(frozen=True)
class ReadyModel:
    name: str
    label: int
    """What its framed and printable packets begin with. The image holds it too."""

    def __str__(self) -> str:
        return PREFIX + self.name

    @property
    def image(self) -> bytes:
        return files(__name__).joinpath(f"{self.name}.bin").read_bytes()

    @property
    def credits(self) -> list[str]:
        return [f"{self} holds figures that were counted from these texts, and none of their sentences:", *_SOURCES]


READY_MODELS = (ReadyModel("en-small-1", 1), ReadyModel("en-large-1", 2), ReadyModel("world-1", 3))


def ready_model(argument: object) -> ReadyModel | None:
    """The model that a MODEL argument names, or None if it does not begin with `ready:`."""
    if not str(argument).startswith(PREFIX):
        return None
    for model in READY_MODELS:
        if str(model) == str(argument):
            return model
    raise FlashgramError(f"There is no {argument}. Choose one of {', '.join(map(str, READY_MODELS))}.")


def ready_model_of(image: bytes) -> ReadyModel | None:
    """So that the credits stay with a model, even where only its bytes were copied."""
    return next((model for model in READY_MODELS if model.image == image), None)


def lacking_model(label: int) -> FlashgramError:
    """For a receiver whose model has another label than the sender's."""
    for model in READY_MODELS:
        if model.label == label:
            return FlashgramError(f"This was packed with {model}. Unpack it with that model.")
    if label == NO_LABEL:
        return FlashgramError("This was packed with a model that is not ready-made. Ask its sender for the model.bin.")
    return FlashgramError(f"This was packed with ready-made model number {label}, which is newer. Upgrade flashgram.")
