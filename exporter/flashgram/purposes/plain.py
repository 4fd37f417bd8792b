"""The textbook bigram or trigram, for learning how a language model works. `fit/plain.py` fits it."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import ClassVar

from flashgram.fit.counts import count_corpus
from flashgram.fit.fitting import Fitted
from flashgram.fit.lexicon import lexicon_of
from flashgram.fit.material import material_of
from flashgram.fit.options import FitOptions
from flashgram.fit.plain import fit_plain
from flashgram.fit.sources import Basis, Source
from flashgram.image.purpose import PurposeName
from flashgram.image.writer import pack
from flashgram.model import Sampling
from flashgram.purposes.purpose import Purpose, Summary, common_summary
from flashgram.reporting import Progress
from flashgram.runtime.model import ImageModel
from flashgram.runtime.reference.console import Console


class Plain(Purpose):
    name = PurposeName.PLAIN
    console = Console
    refusals: ClassVar = {Basis.WORD_LIST: "A list of words has no n-grams to count. Give --plain a text."}
    unused_options = ("classes", "longest_phrase", "weights")
    page_parts = ("writing", "board")
    trial_command = "flashgram next {} the"

    def _fit(self, source: Source, options: FitOptions, progress: Progress) -> Fitted:
        if text := source.text:
            counts, lexicon = count_corpus(text), lexicon_of(text.spellings, text.splitting, options.keep)
        else:
            counts, _, lexicon = source.counted(options)
        contents, codebook = fit_plain(counts, lexicon, options)
        left_out = material_of(counts, lexicon, options.rare_words).left_out()
        return Fitted(pack(contents, codebook), None, None, left_out, contents, codebook)

    def summarize(self, model: ImageModel, source: Source, fitted: Fitted) -> Summary:
        lines = islice(model.generate("", Sampling()), 3)
        return replace(common_summary(model, fitted), samples=[line.continuation for line in lines])

    def describe(self, summary: Summary, basis: Basis) -> Iterator[str]:
        yield "Its C header shows each table. It writes:"
        yield from (f"  {line}" for line in summary.samples)
