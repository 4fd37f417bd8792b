"""The kernel's count of saved keys, against a typist who asks `suggest` before each letter."""

import pytest

from flashgram.measures.keystrokes import keystroke_savings
from flashgram.runtime.model import ImageModel
from flashgram.text.tokenizer import fold, tokenize
from lab_texts import corpus_of
from traffic import STORED_IMAGE, traffic


@pytest.mark.parametrize("memory", [0, 256])
def test_the_keys_saved_are_those_of_a_typist(memory):
    model, typist = ImageModel(STORED_IMAGE, memory), ImageModel(STORED_IMAGE, memory)
    lines = [" ".join(filter(str.isalpha, tokenize(text, model.splitting))) + " zoë" for text in traffic(60, seed=3)]
    if memory:
        model.learn("zoë")
        typist.learn("zoë")
    saved = keys = 0
    for line in lines:
        before = ""
        for word in line.split():
            offers = (typist.suggest(before + word[:typed], 3) for typed in range(len(word)))
            found = (typed for typed, listed in enumerate(offers) if word in [fold(offer.word) for offer in listed])
            saved, keys, before = saved + len(word) - next(found, len(word)), keys + len(word) + 1, f"{before}{word} "
        if memory:
            typist.learn(line)
    assert keystroke_savings(model, corpus_of(lines)).with_context == saved / keys > 0.2
    assert model.suggest("", 20) == typist.suggest("", 20)
