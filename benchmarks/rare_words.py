"""What it costs not to store the words that a text holds only once: rare_words.py SOURCE BUDGET...

Both models learn from nine tenths of the documents, for typing, and type the rest.
"""

import sys

from flashgram.fit.options import FitOptions
from flashgram.fit.sources import Source
from flashgram.measures.keystrokes import keystroke_savings
from flashgram.measures.perplexity import evaluate
from flashgram.purposes.typing import Typing
from flashgram.text.corpus import split_corpus
from flashgram.text.sources.reader import read_corpus


def main():
    training, held_out = split_corpus(read_corpus(sys.argv[1:2])[0])
    print("| Budget | Rare words | Words | Unknown tokens | Keys saved |\n" + "| --- " * 5 + "|")
    for budget in map(int, sys.argv[2:]):
        for rare_words in (False, True):
            model = Typing().fit(Source(training), FitOptions(budget, rare_words=rare_words)).model
            scored, saved = evaluate(model, held_out), keystroke_savings(model, held_out).with_context
            figures = f"{len(model.words):,} | {scored.unknown_tokens / scored.tokens:.1%} | {saved:.1%}"
            print(f"| {budget:,} | {'stored' if rare_words else 'left out'} | {figures} |", flush=True)


if __name__ == "__main__":
    main()
