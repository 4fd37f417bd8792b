"""How an export's sentences compare with markovify's and with the text's own: writing.py SOURCE FOLDER [export options]

It prints how new and how varied they are, and leaves each writer's lines in FOLDER. Whether they read well takes a
reader: give the files to grammar_judge.py, or label blind.txt and only then look into blind-key.txt.
"""

import random
import re
import subprocess
import sys
from itertools import islice, pairwise
from pathlib import Path

import markovify

import flashgram
from flashgram.model import Sampling
from flashgram.purposes.writing.sentence_text import SentenceText
from flashgram.text.corpus import UNKNOWN
from flashgram.text.prose import join_words
from flashgram.text.sources.reader import read_corpus
from processes import FLASHGRAM

LINES, PAIRS, SPAN = 400, 1500, 8
READ_BLIND = {"flashgram": 120, "markovify": 60, "text": 20}
CLEAN_TOKENS = range(6, 21)


def clean_sentences(corpus):
    """markovify reads best when it learns from these alone: of a middling length, with a full stop and no gap."""
    text = SentenceText(corpus)
    lines = [line for line in text.lines() if len(line) in CLEAN_TOKENS and UNKNOWN not in line]
    spelled = (join_words([corpus.spellings[word] for word in line], corpus.splitting) for line in lines)
    return [line[0].upper() + line[1:] for line in spelled if line.endswith(".")]


def by_markovify(sentences):
    """Its default: a trigram that draws again when a sentence overlaps the text too much."""
    random.seed(1)
    chain = markovify.NewlineText("\n".join(sentences))
    return list(islice(filter(None, (chain.make_sentence() for _ in range(100 * LINES))), LINES))


def continued(model, sentences):
    """After the first two or three words of sentences of the text."""
    for seed, sentence in enumerate(sentences):
        prompt = " ".join(sentence.split()[: 2 + seed % 2])
        rest = next(model.generate(prompt, Sampling(seed=seed))).continuation
        yield prompt + " " * rest[:1].isalnum() + rest


def words_of(line):
    return tuple(re.findall(r"\w+(?:['’-]\w+)*", line.lower()))


def spans_of(words):
    return [words[start : start + SPAN] for start in range(len(words) - SPAN + 1)]


def table_row(name, lines, source):
    known = {span for words in source for span in spans_of(words)}
    whole = "\n".join(f" {' '.join(words)} " for words in source)
    written = list(map(words_of, lines))
    spans = [span for words in written for span in spans_of(words)]
    pairs = list(pairwise(" ".join(lines).lower().split()))[:PAIRS]
    shares = (
        sum(span in known for span in spans) / max(1, len(spans)),
        sum(f" {' '.join(words)} " in whole for words in written) / len(lines),
        len(set(written)) / len(lines),
        len(set(pairs)) / len(pairs),
    )
    return f"| {name} | {sum(map(len, written)) / len(lines):.1f} | {' | '.join(f'{share:.1%}' for share in shares)} |"


def write_lines(path, lines):
    path.write_text("".join(f"{line}\n" for line in lines), "utf-8")


def main():
    source, folder, options = sys.argv[1], Path(sys.argv[2]), sys.argv[3:]
    subprocess.run([FLASHGRAM, "export", source, "-o", folder / "export", *options], check=True, capture_output=True)
    model, corpus = flashgram.load(folder / "export"), read_corpus([source])[0]
    sentences = clean_sentences(corpus)
    real = random.Random(1).sample(sentences, min(LINES, len(sentences)))
    writers = {
        "flashgram": [line.continuation for line in islice(model.generate("", Sampling()), LINES)],
        "prompted": list(continued(model, real)),
        "markovify": by_markovify(sentences),
        "text": real,
    }
    printed = subprocess.run([FLASHGRAM, "text", source], check=True, capture_output=True, encoding="utf-8").stdout
    source_lines = list(map(words_of, printed.splitlines()))
    print("| Lines | Words a line | 8-word spans copied | Lines quoted | Distinct lines | Distinct word pairs |")
    print("| --- | --- | --- | --- | --- | --- |")
    for name, lines in writers.items():
        write_lines(folder / f"{name}.txt", lines)
        print(table_row(name, lines, source_lines))
    shuffle = random.Random(1)
    blind = [(name, line) for name, count in READ_BLIND.items() for line in shuffle.sample(writers[name], count)]
    shuffle.shuffle(blind)
    write_lines(folder / "blind.txt", (f"{number}\t{line}" for number, (_, line) in enumerate(blind, 1)))
    write_lines(folder / "blind-key.txt", (f"{number}\t{name}" for number, (name, _) in enumerate(blind, 1)))


if __name__ == "__main__":
    main()
