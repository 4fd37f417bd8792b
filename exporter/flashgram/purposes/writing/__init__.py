"""The purpose "writing": a model that makes new sentences in the manner of its text."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from flashgram.boards import ExtraCode
from flashgram.fit.options import FitOptions
from flashgram.fit.sources import Source
from flashgram.image.contents import Contents
from flashgram.image.layout import PurposeName
from flashgram.image.phrases import read_phrases
from flashgram.measures.copying import SPAN, Originals
from flashgram.model import Sampling
from flashgram.purposes.purpose import Fitted, Purpose, Summary, common_summary
from flashgram.purposes.writing.fit import fit_for_writing
from flashgram.reporting import Progress
from flashgram.runtime.model import ImageModel
from flashgram.runtime.reference.consoles import WritingConsole
from flashgram.text.corpus.prose import Role, join_words, role_of

PHRASES_FILE = "phrases.txt"
_LINES_MEASURED, _LINES_SHOWN = 100, 3


class Writing(Purpose):
    name = PurposeName.WRITING
    console = WritingConsole
    extra_code = ExtraCode(in_console=510)  # the reading of questions
    trial_command = "flashgram generate {} --count 5"

    def _fit(self, source: Source, options: FitOptions, progress: Progress) -> Fitted:
        image, left_out = fit_for_writing(source, options, progress)
        model = ImageModel(image)
        lines = list(islice(model.generate("", Sampling()), _LINES_MEASURED))
        written, phrases = [line.words for line in lines], _spelled_phrases(model.reader.contents)
        lengths = (sum(not role_of(word, model.splitting) & Role.PUNCTUATION for word in phrase) for phrase in phrases)
        summary = replace(
            common_summary(model, left_out),
            phrases=len(phrases),
            longest_phrase=max(lengths, default=0),
            copy_rate=Originals(source.text).copy_rate(written) if source.text else None,
            spans=sum(max(0, len(words) - SPAN + 1) for words in written),
            samples=[line.continuation for line in lines[:_LINES_SHOWN]],
        )
        return Fitted(model, summary, [self.headline(summary), *self._describe(summary)])

    def _describe(self, summary: Summary) -> Iterator[str]:
        if summary.phrases:
            yield (
                f"It holds {summary.phrases:,} phrases of your text, each of up to {summary.longest_phrase} words in a "
                f"row. {PHRASES_FILE} lists them, and --longest-phrase 1 stores none."
            )
        else:
            yield "It holds no phrases, so it writes word by word, which reads less well."
        if summary.copy_rate is None:
            yield "Copy rate: unknown without the text."
        else:
            what = f"{SPAN}-word spans" if summary.spans else "lines"
            yield f"Copy rate: {summary.copy_rate:.1%} of the {what} that it writes are in your text."
        if any(summary.samples):
            yield from ("It writes:", *(f"  {line}" for line in summary.samples))
        else:
            yield "It writes nothing, for lack of words. Raise --vocab, or give it more text."

    def listings(self, model: ImageModel) -> dict[str, bytes]:
        lines = (join_words(phrase, model.splitting, after=",") for phrase in _spelled_phrases(model.reader.contents))
        return {PHRASES_FILE: "".join(f"{line}\n" for line in sorted(lines, key=str.casefold)).encode()}


def _spelled_phrases(contents: Contents) -> list[list[str]]:
    return [[contents.classes[word >> 8].spellings[word & 255] for word in phrase] for phrase in read_phrases(contents)]
