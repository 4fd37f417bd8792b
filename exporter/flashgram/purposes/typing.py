"""A model that predicts the next word as well as its bytes allow."""

from dataclasses import replace

from flashgram.boards import ExtraCode
from flashgram.fit.fitting import fit_tuned
from flashgram.fit.options import FitOptions
from flashgram.fit.sources import Basis, Source
from flashgram.image.layout import PurposeName
from flashgram.purposes.purpose import Fitted, Purpose, common_summary
from flashgram.reference.consoles import TypingConsole
from flashgram.reporting import Progress
from flashgram.runtime.model import ImageModel


class Typing(Purpose):
    name = PurposeName.TYPING
    console = TypingConsole
    extra_code = ExtraCode(in_examples=4_300)  # FlashgramEditor, with its ranking of letters
    trial_command = "flashgram suggest {} th"

    def _fit(self, source: Source, options: FitOptions, progress: Progress) -> Fitted:
        fit, perplexity = fit_tuned(source, options, progress)
        model, basis = ImageModel(fit.image), source.basis
        if basis is Basis.WORD_LIST:
            perplexity = None  # it is that of made-up text
        summary = replace(common_summary(model, fit.material.left_out()), held_out_perplexity=perplexity)

        cause = "there is too little text" if basis is Basis.TEXT else f"{basis.value} has no whole notes"
        if basis is Basis.READY_MODEL:
            remark = "It cannot pack. For a radio, export it --for messages, and give that model to both ends."
        elif perplexity is None:
            remark = f"Held-out perplexity: unknown, since {cause} to hold out."
        else:
            caveat = "" if basis is Basis.TEXT else f", flattered: {cause} to hold out"
            remark = f"Held-out perplexity (adjusted): {perplexity:,.1f}{caveat}"
        return Fitted(model, summary, [self.headline(summary), remark])
