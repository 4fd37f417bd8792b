"""The textbook bigram or trigram, for learning how a language model works. `fit/plain.py` fits it."""

from dataclasses import replace
from itertools import islice
from typing import ClassVar

from flashgram.fit.options import FitOptions
from flashgram.fit.plain import fit_plain
from flashgram.fit.sources import Basis, Source
from flashgram.image.layout import PurposeName
from flashgram.image.writer import pack
from flashgram.model import Sampling
from flashgram.purposes.purpose import Fitted, Purpose, common_summary
from flashgram.reference.console import Console
from flashgram.reporting import Progress
from flashgram.runtime.model import ImageModel


class Plain(Purpose):
    name = PurposeName.PLAIN
    console = Console
    refusals: ClassVar = {Basis.WORD_LIST: "A list of words has no n-grams to count. Give --plain a text."}
    unused_options = ("classes", "longest_phrase", "weights")
    trial_command = "flashgram next {} the"

    def _fit(self, source: Source, options: FitOptions, progress: Progress) -> Fitted:
        material = (Source(source.text) if source.text else source).material(options)
        contents, codebook = fit_plain(material, options)
        model = ImageModel(pack(contents, codebook))
        samples = [line.continuation for line in islice(model.generate("", Sampling()), 3)]
        summary = replace(common_summary(model, material.left_out()), samples=samples)
        indented = [f"  {sample}" for sample in samples]
        lines = [self.headline(summary), "Its C header shows each table. It writes:", *indented]
        return Fitted(model, summary, lines, contents)
