"""Simulated cycles on an Uno until a sentence starts: writing_cycles.py MODEL

MODEL is an export for writing, of up to 19,000 bytes.
"""

import sys
from pathlib import Path

import flashgram
from flashgram.image.phrases import read_phrases
from flashgram.image.reader import open_image
from timed_sketch import flash_texts, print_timings

LONGEST_PROMPT = 96


def sketch_for(model):
    contents = open_image(model.image).contents
    topics = [contents.classes[word >> 8].spellings[word & 255] for word in read_phrases(contents).topics] or ["it"]
    common = [words[0] for words in model.classes if words[0].isalpha()]
    starts = [f"The {word}" for word in common[:40:2]] + ["Zebras", "I think that", "A confused"]
    questions = [f"What is {topic}?" for topic in topics[:: len(topics) // 20 + 1]] + ["Why do zebras have stripes?"]
    # Each word of a question is looked up, and one that the model lacks takes longest.
    endings = (f" {topics[0]}?", f" {topics[-1]}?", " the")
    awkward = [
        (filler * LONGEST_PROMPT)[: LONGEST_PROMPT - len(end.encode())] + end
        for filler in ("sq ", "seeqs ", "s,")
        for end in endings
    ]
    texts = flash_texts(STARTS=starts, QUESTIONS=questions, AWKWARD=awkward)
    return texts + Path(__file__).with_suffix(".cpp").read_text()


if __name__ == "__main__":
    model = flashgram.load(sys.argv[1])
    print_timings(model, sketch_for(model))
