import pytest

from flashgram.measures import learned
from lab_texts import corpus_of


def test_the_share_counts_the_tokens_of_whole_learned_lines():
    lines = learned.learned_lines(corpus_of(["a b c", "d e", "f"]))
    assert learned.learned_share(lines, corpus_of(["x", "d e", "c b a", "a b", "a b c"])) == (3 + 4) / 16


def test_a_large_text_is_sampled_fairly(monkeypatch):
    monkeypatch.setattr(learned, "_MOST_LINES", 300)
    lines = [f"line {number}" for number in range(4000)]
    sample = learned.learned_lines(corpus_of(lines[:2000]))
    assert len(sample) == 300
    assert learned.learned_share(sample, corpus_of(lines[1234:1999])) == 1
    assert learned.learned_share(sample, corpus_of(lines[1000:3000])) == pytest.approx(0.5, abs=0.1)
