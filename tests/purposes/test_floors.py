"""Each fit's quality on text that it has not seen. A floor lies a few percent below what the fit reaches."""

import shutil
from itertools import islice, pairwise
from pathlib import Path

import flashgram
from flashgram.measures.copying import Originals
from flashgram.measures.keystrokes import keystroke_savings
from flashgram.measures.perplexity import evaluate
from flashgram.model import Sampling
from flashgram.text.sources.reader import read_corpus
from traffic import traffic

VAULT = Path(__file__).parents[2] / "examples" / "vault"


def test_typing_predicts_notes_that_it_has_not_seen(tmp_path):
    notes = shutil.copytree(VAULT, tmp_path / "notes")
    (tmp_path / "held-out").mkdir()
    for name in ("Electronics/Diodes.md", "Microcontrollers/Timers.md", "Elektrotechnik/Halbleiter.md"):
        shutil.move(notes / name, tmp_path / "held-out")
    model = flashgram.export(notes, tmp_path / "out", purpose="typing", budget=8000).model
    held_out, _ = read_corpus([str(tmp_path / "held-out")])
    assert evaluate(model, held_out).adjusted_perplexity < 134
    assert keystroke_savings(model, held_out).with_context > 0.425


def test_packing_shrinks_messages_that_it_has_not_seen(tmp_path):
    (tmp_path / "messages.txt").write_text("\n".join(traffic(1000)), "utf-8")
    model = flashgram.export(tmp_path / "messages.txt", tmp_path / "out", purpose="messages", budget=6000).model
    messages = traffic(200, seed=2)
    bits = 8 * sum(len(model.pack(message, bare=True)) for message in messages)
    assert bits / sum(map(len, messages)) < 1.66


def test_writing_gives_varied_sentences_of_its_own(tmp_path):
    model = flashgram.export(VAULT, tmp_path / "out", purpose="writing").model
    lines = list(islice(model.generate("", Sampling()), 150))
    pairs = [pair for line in lines for pair in pairwise(line.words)]
    corpus, _ = read_corpus([str(VAULT)])
    attested = set(pairwise(corpus.words[token] for token in corpus.tokens))
    assert all(line.ended and line.continuation[-1] in ".!?" for line in lines)
    assert len(set(pairs)) / len(pairs) > 0.32
    assert sum(pair in attested for pair in pairs) / len(pairs) > 0.93
    assert Originals(corpus).copy_rate([line.words for line in lines]) < 0.1
