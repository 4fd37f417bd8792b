from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import MonkeyPatch

from flashgram.measures import copying
from flashgram.measures.copying import Originals
from lab_texts import corpus_of


def texts(letters, shortest):
    return st.lists(st.lists(st.sampled_from(letters), min_size=shortest, max_size=12), min_size=shortest, max_size=6)


def spans_of(lines, span):
    return [tuple(line[start : start + span]) for line in lines for start in range(len(line) - span + 1)]


@settings(derandomize=True, max_examples=150, deadline=None)
@given(texts("ab_", 1), texts("abz", 0), st.integers(1, 8))
def test_copied_spans_match_a_set_of_tuples(text, lines, span):
    written, known = spans_of(lines, span), set(spans_of(text, span))
    with MonkeyPatch.context() as patch:
        patch.setattr(copying, "SPAN", span)
        found = copying.Originals(corpus_of(map(" ".join, text))).copied_spans(lines)
    assert found.tolist() == [one in known for one in written]


def test_a_span_is_eight_words_within_a_line():
    corpus = corpus_of(["a b c d e f g h", "i j"])
    assert Originals(corpus).copy_rate([list("abcdefghi")]) == 0.5


def test_only_whole_lines_count_as_copied_lines():
    assert Originals(corpus_of(["a b c", "d"])).copy_rate([list("abc"), ["d"], list("ab"), ["z"]]) == 0.5


def test_lines_too_short_for_a_span_are_judged_whole():
    corpus = corpus_of(["a b c", "a b c d e f g h"])
    assert Originals(corpus).copy_rate([list("abc"), list("ab")]) == 0.5
    assert Originals(corpus).copy_rate([list("abc"), list("abcdefgz")]) == 0
