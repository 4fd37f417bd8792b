"""Consoles on this computer, which answer a line as the link to a board does."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from flashgram import FlashgramError
from flashgram.model import LanguageModel, Prediction, Sampling
from flashgram.purposes import purpose_of
from flashgram.runtime.model import ImageModel
from flashgram.runtime.reference.console import PREDICTIONS, SUGGESTIONS
from flashgram_host.link.chat import Ask
from flashgram_host.link.connection import READY, LineError
from flashgram_host.terminal import END_OF_LINE

_SEEDS = 1 << 32
_SETTINGS: dict[str, tuple[str, Callable[[str], Any], int, int]] = {
    # The command: its field of Sampling, its type, and its least and greatest value.
    "/seed": ("seed", int, 0, _SEEDS - 1),
    "/temp": ("temperature", float, 0, 10),
    "/topk": ("top_k", int, 0, 1_000_000),
    "/length": ("length", int, 1, 10_000),
    "/tries": ("tries", int, 1, 10_000),
    "/width": ("width", int, 0, 1_000_000),
}


def local_console(model: LanguageModel) -> Ask:
    """An export gets the Python reference of its board's console."""
    if not isinstance(model, ImageModel):
        return _TrainedConsole(model).ask
    console = purpose_of(model.image).console(model.image)
    return lambda line: console.feed(line + b"\n").removesuffix(READY)


class _TrainedConsole:
    """For a model from `flashgram train`, which no board holds."""

    def __init__(self, model: LanguageModel) -> None:
        self._model, self._sampling = model, Sampling()

    def ask(self, line: bytes) -> bytes:
        try:
            lines = (self._run if line.startswith(b"/") else self._continue)(line.decode())
        except FlashgramError as error:
            raise LineError(error) from error
        return "".join(f"{line}\r\n" for line in lines).encode()

    def _continue(self, prompt: str) -> list[str]:
        sampling = self._sampling
        self._sampling = replace(sampling, seed=(sampling.seed + 1) % _SEEDS)
        line = next(self._model.generate(prompt, sampling))
        return [line.continuation] if line.ended else [line.continuation, "(cycle)" if line.cycle else "(length)"]

    def _run(self, line: str) -> list[str]:
        name, _, argument = line.partition(" ")
        match name.lower():
            case "/help":
                return ["/next", "/suggest", "/about", "/info", *_SETTINGS]
            case "/info":
                return [f"trained model order={self._model.order} words={len(self._model.words)}"]
            case "/next":
                return _listed(self._model.next_words(argument, PREDICTIONS))
            case "/suggest":
                return _listed(self._model.suggest(argument.lstrip(" "), SUGGESTIONS))
            case "/about":
                if not self._model.knows(argument):
                    return ["error: unknown word"]
                self._sampling = replace(self._sampling, about=argument.strip())
                return ["ok"]
            case setting if setting in _SETTINGS:
                field, parse, least, greatest = _SETTINGS[setting]
                with suppress(ValueError):
                    if least <= (value := parse(argument.replace(",", "."))) <= greatest:
                        self._sampling = replace(self._sampling, **{field: value})
                        return ["ok"]
                return [f"error: use {setting} {least}-{greatest}"]
        return ["error: see /help"]


def _listed(predictions: Sequence[Prediction]) -> list[str]:
    return [f"{guess.word or END_OF_LINE} {guess.probability:.1%}" for guess in predictions]
