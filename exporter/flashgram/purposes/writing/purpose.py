"""A model whose lines read well."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from flashgram.fit.fitted import Fitted
from flashgram.fit.options import FitOptions
from flashgram.fit.sources import Basis, Source
from flashgram.generation import Sampling
from flashgram.image.purpose import PurposeName
from flashgram.measures.copying import SPAN, quoted_share
from flashgram.progress import Progress
from flashgram.purposes.purpose import Purpose
from flashgram.purposes.summary import Summary, common_summary
from flashgram.purposes.writing.fit import fit_counts_for_writing, fit_for_writing
from flashgram.runtime.model import ImageModel
from flashgram.runtime.reference.writing.writing_console import WritingConsole

_LINES_MEASURED, _LINES_SHOWN = 100, 3


class Writing(Purpose):
    name = PurposeName.WRITING
    console = WritingConsole
    page_parts = ("writing", "board")
    trial_command = "flashgram generate {} --count 5"

    def _fit(self, source: Source, options: FitOptions, progress: Progress) -> Fitted:
        if source.basis is Basis.TEXT and source.text:
            return fit_for_writing(source.text, options, progress)
        counted = source.counted(options)
        return fit_counts_for_writing(counted.counts, counted.lexicon, options)

    def summarize(self, model: ImageModel, source: Source, fitted: Fitted) -> Summary:
        lines = list(islice(model.generate("", Sampling()), _LINES_MEASURED))
        return replace(
            common_summary(model, fitted),
            copy_rate=quoted_share(source.text, [line.words for line in lines]) if source.text else None,
            spans=sum(max(0, len(line.words) - SPAN + 1) for line in lines),
            samples=[line.continuation for line in lines[:_LINES_SHOWN]],
        )

    def describe(self, summary: Summary, basis: Basis) -> Iterator[str]:
        if summary.copy_rate is None:
            yield "Copy rate: unknown without the text."
        else:
            what = f"{SPAN}-word spans" if summary.spans else "lines"
            yield f"Copy rate: {summary.copy_rate:.1%} of the {what} that it writes are in your text."
        if any(summary.samples):
            yield from ("It writes:", *(f"  {line}" for line in summary.samples))
        else:
            yield "It writes nothing, for lack of words. Raise --vocab, or give it more text."
