"""A model that predicts the next word as well as its bytes allow."""

from collections.abc import Iterator
from dataclasses import replace

from flashgram.boards import ExtraCode
from flashgram.fit.fitting import Fitted, fit_tuned
from flashgram.fit.options import FitOptions
from flashgram.fit.sources import Basis, Source
from flashgram.image.purpose import PurposeName
from flashgram.purposes.purpose import Purpose, Summary, common_summary
from flashgram.reporting import Progress
from flashgram.runtime.model import ImageModel
from flashgram.runtime.reference.typing.typing_console import TypingConsole

_SPELLING_COST = 7
"""Nats. A typist has to spell an unknown word out, so it costs more than its perplexity says."""


class Typing(Purpose):
    name = PurposeName.TYPING
    console = TypingConsole
    extra_code = ExtraCode(in_examples=4_300)  # FlashgramEditor, with its ranking of letters
    page_parts = ("keypad", "writing", "board")
    trial_command = "flashgram suggest {} th"

    def _fit(self, source: Source, options: FitOptions, progress: Progress) -> Fitted:
        return fit_tuned(source, options, progress, word_cost=_SPELLING_COST)

    def summarize(self, model: ImageModel, source: Source, fitted: Fitted) -> Summary:
        return replace(common_summary(model, fitted), held_out_perplexity=fitted.held_out_perplexity)

    def describe(self, summary: Summary, basis: Basis) -> Iterator[str]:
        if basis is Basis.READY_MODEL:  # its counts are of drawn lines, which say nothing about real ones
            yield "It cannot pack. For a radio, export it --for messages, and give that model to both ends."
            return
        cause = "there is too little text" if basis is Basis.TEXT else f"{basis.value} has no whole notes"
        if summary.held_out_perplexity is None:
            yield f"Held-out perplexity: unknown, since {cause} to hold out."
        else:
            caveat = "" if basis is Basis.TEXT else f", flattered: {cause} to hold out"
            yield f"Held-out perplexity (adjusted): {summary.held_out_perplexity:,.1f}{caveat}"
