"""Simulated cycles on an Uno until an answer starts: answers_cycles.py MODEL

MODEL is an export for answers that fits an Uno.
"""

import sys
from collections import Counter
from pathlib import Path

import flashgram
from flashgram.image.answers import read_cards
from flashgram.reference.answers import MOST_WORDS
from timed_sketch import flash_texts, print_timings

LONGEST_LINE = 96


def line_of(words):
    return " ".join(list(words)[:MOST_WORDS]).encode()[:LONGEST_LINE].decode(errors="ignore")


def sketch_for(model):
    cards = read_cards(model.reader.contents)
    names = [name.text.decode().lower() for card in cards for name in card.names]
    questions = [f"What is {name}?" for name in names[:: len(names) // 20 + 1] if len(name) < 40]
    questions += ["Why do zebras have stripes?", f"How is {names[0]} related to {names[1]}?"]
    # A name is spelled if a word of the question begins as it does, and a sentence is read if its name is in it.
    beginnings = [
        letters for letters, _ in Counter(name[:3] for name in names if len(name) > 2).most_common(MOST_WORDS)
    ]
    shortest = sorted((name for name in names if name.isalpha()), key=len)[:MOST_WORDS]
    wordy = sorted((card for card in cards if card.names), key=lambda card: -sum(len(s.tokens) for s in card.sentences))
    awkward = [
        line_of(beginnings),
        line_of(shortest),
        line_of(word for pair in zip(shortest, beginnings, strict=False) for word in pair),
        line_of(card.names[0].text.decode() for card in wordy),
        line_of([beginnings[0]] * MOST_WORDS),
        line_of([f"{shortest[0]}s"] * (MOST_WORDS - 1) + ["zebra"]),
    ]
    return flash_texts(QUESTIONS=questions, AWKWARD=awkward) + Path(__file__).with_suffix(".cpp").read_text()


if __name__ == "__main__":
    model = flashgram.load(sys.argv[1])
    print_timings(model, sketch_for(model))
