"""`score` and `eval`: how well any model predicts a text."""

import math
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated, Any

import typer

import flashgram
from flashgram.image.layout import PurposeName
from flashgram_host.options import AsJson, Model, Sources, Split, Text, describe_reading, reads_text
from flashgram_host.terminal import END_OF_LINE, progress_bars, say, show, show_json

if TYPE_CHECKING:
    from flashgram.measures.perplexity import Evaluation


_MANY_UNKNOWN = 0.25
_MUCH_LEARNED = 0.1
"""Less is no sign of the same text: short lines, such as headings and greetings, recur by chance."""


def score(model: Model, text: Text, as_json: AsJson = False) -> None:
    """A line's probability, word by word.

    Beside each word stands the order that supplied it.
    """
    from flashgram.measures.perplexity import score_line

    steps, result = score_line(flashgram.load(model), text)
    total = sum(math.log10(step.probability) if step.probability else -math.inf for step in steps)
    _warn_of_unknown_words(result)
    if as_json:
        words = [step._asdict() for step in steps]
        show_json({"words": words, "log10_probability": _finite(total), "perplexity": _finite(result.perplexity)})
        return
    width = max(len(step.word or END_OF_LINE) for step in steps)
    for step in steps:
        note = "" if step.known else ", as an unknown word"
        show(f"{step.word or END_OF_LINE:<{width}}  {step.probability:<9.3g}  {step.supplier}{note}")
    show(f"log10 probability {total:.2f}, perplexity {_figure(result.perplexity, 1)}")


@reads_text("nltk", "ban", "split")
def evaluate_model(
    model: Model,
    sources: Sources,
    keystrokes: Annotated[
        bool, typer.Option("--keystrokes", help="Also measure the keys that suggestions save.")
    ] = False,
    memory: Annotated[
        int, typer.Option(metavar="BYTES", help="Score with a memory of this size, as a board would have.")
    ] = 0,
    split: Split = "test",
    as_json: AsJson = False,
    **reading: Any,
) -> None:
    """Perplexity and keystroke savings on a text.

    The text is split into words as the model's own was.
    """
    from flashgram.api import read_options
    from flashgram.lab.storage import read_hashes
    from flashgram.measures.keystrokes import keystroke_savings
    from flashgram.measures.learned import learned_share, load_learned_lines
    from flashgram.measures.perplexity import evaluate
    from flashgram.runtime.model import ImageModel
    from flashgram.text.sources.reader import read_corpus
    from flashgram.text.tokenizer import Splitting

    loaded, options = flashgram.load(model, memory), read_options(split=split, **reading)
    export = loaded if isinstance(loaded, ImageModel) else None
    if not reading["tokenized"]:
        options = replace(options, splitting=loaded.splitting)
        if loaded.splitting is Splitting.TOKENIZED:
            say("The model was made with --tokenized, so the text is read that way too.")
    elif loaded.splitting is not Splitting.TOKENIZED:
        say("warning: the model was made without --tokenized, so it knows no word with a capital or punctuation on it.")
    options = replace(options, keep_lines=loaded.keeps_lines)
    with progress_bars() as progress:
        corpus, report = read_corpus(sources, options, progress)
    describe_reading(corpus, report)

    result = evaluate(loaded, corpus)
    _warn_of_unknown_words(result)
    if export and export.purpose is PurposeName.PLAIN:
        say("A plain model leaves next to nothing to the words that a table lacks, so its perplexity is very high.")
    lines = load_learned_lines(export.image) if export else read_hashes(model, "learned_lines")
    learned = None if lines is None else learned_share(lines, corpus)
    if learned is None:
        say("There is no record here of this model's own text. The figures are fair only if this text is new to it.")
    elif learned >= _MUCH_LEARNED:
        say(
            f"warning: the model learned from {learned:.0%} of this text, which flatters the figures. "
            "Give it text that it has not seen."
        )
    with progress_bars() as progress:  # last, because typing fills the memory
        savings = keystroke_savings(loaded, corpus, progress) if keystrokes else None

    if as_json:
        figures = {name: _finite(value) for name, value in result._asdict().items()} | {"learned_share": learned}
        if savings:
            figures["keystroke_savings"], figures["keystroke_savings_by_frequency"] = savings
        show_json(figures)
        return
    show(f"Perplexity           {_figure(result.perplexity, 2)}")
    show(f"Adjusted perplexity  {_figure(result.adjusted_perplexity, 2)}")
    show(f"Unknown words        {result.unknown_tokens:,} of {result.tokens:,} tokens")
    if result.zero_tokens:
        show(f"Probability zero     {result.zero_tokens:,} of {result.tokens:,} tokens")
    if savings:
        show(f"Keystroke savings    {savings.with_context:.1%} ({savings.by_frequency:.1%} by word frequency alone)")


def _warn_of_unknown_words(result: "Evaluation") -> None:
    if math.isnan(result.perplexity):
        say("warning: most of the text is unknown to the model. That flatters the perplexity, so none is given.")
    elif (share := result.unknown_tokens / result.tokens) > _MANY_UNKNOWN:
        say(f"warning: {share:.0%} of the tokens are unknown. All count as one word, which flatters the perplexity.")


def _figure(value: float, decimals: int) -> str:
    return "none" if math.isnan(value) else f"{value:,.{decimals}f}"


def _finite(value: float) -> float | None:
    """JSON has neither infinity nor NaN."""
    return value if math.isfinite(value) else None
