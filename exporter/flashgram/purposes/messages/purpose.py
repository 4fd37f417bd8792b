"""A model that makes packets small."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import ClassVar

from flashgram.boards import ExtraCode
from flashgram.fit.fitting import Fitted
from flashgram.fit.options import FitOptions
from flashgram.fit.sources import Basis, Source
from flashgram.image.purpose import PurposeName
from flashgram.purposes.messages.fit import FittedForMessages, fit_for_messages
from flashgram.purposes.purpose import Purpose
from flashgram.purposes.summary import Summary, common_summary
from flashgram.reporting import Progress
from flashgram.runtime.model import ImageModel
from flashgram.runtime.reference.messages.messages_console import MessagesConsole


class Messages(Purpose):
    name = PurposeName.MESSAGES
    keeps_lines = True
    refusals: ClassVar[Mapping[Basis, str]] = {
        basis: f"--for messages needs whole messages to learn from. Give them in place of {basis.value}."
        for basis in (Basis.TRAINED_MODEL, Basis.WORD_LIST)
    }
    extra_code = ExtraCode(in_sketch=1_000, in_console=1_500)
    console = MessagesConsole
    page_parts = ("packing", "keypad", "writing", "board")
    trial_command = 'echo "see you at five" | flashgram pack {}'

    def _fit(self, source: Source, options: FitOptions, progress: Progress) -> Fitted:
        return fit_for_messages(source, options, progress)

    def summarize(self, model: ImageModel, source: Source, fitted: Fitted) -> Summary:
        assert isinstance(fitted, FittedForMessages)
        return replace(common_summary(model, fitted), held_out_bits=fitted.held_out_bits)

    def describe(self, summary: Summary, basis: Basis) -> Iterator[str]:
        if (bits := summary.held_out_bits) is not None:
            yield f"Packing: {bits:.2f} bits a character on held-out messages, without the model's check."
        if basis is Basis.READY_MODEL:
            yield "This is a new model, and the ready-made one cannot read its packets. Both ends of a link need it."
