from dataclasses import replace

import pytest

from flashgram.text.corpus import sample_corpus, split_corpus
from vaults import lines_of, read, write_files


def notes(folder, count):
    return read(write_files(folder, {f"{n:02}.md": f"a n{n}\nb n{n}" for n in range(count)}))[0]


def test_whole_notes_are_held_out(tmp_path):
    corpus = notes(tmp_path, 30)
    training, held_out = split_corpus(corpus)
    assert lines_of(held_out) == ["a n9", "b n9", "a n13", "b n13", "a n20", "b n20"]  # on every system
    assert sorted(lines_of(training) + lines_of(held_out)) == sorted(lines_of(corpus))
    assert held_out.document_starts.tolist() == [0, 6, 12]
    assert training.words is held_out.words is corpus.words
    assert lines_of(split_corpus(corpus, seed=2)[1]) != lines_of(held_out)


@pytest.mark.parametrize("count", [1, 2, 3])
@pytest.mark.parametrize("share", [0.01, 0.99])
def test_neither_part_is_empty(tmp_path, count, share):
    assert all(len(part.tokens) for part in split_corpus(notes(tmp_path, count), share))


def test_a_single_line_is_kept_for_training(tmp_path):
    training, held_out = split_corpus(read(write_files(tmp_path, {"a.md": "one line"}))[0])
    assert (lines_of(training), lines_of(held_out)) == (["one line"], [])


def test_sample(tmp_path):
    corpus = notes(tmp_path, 30)
    assert sample_corpus(corpus, 180) is corpus
    assert sample_corpus(corpus, 20).document_starts.tolist() == [0, 6, 12]
    assert len(sample_corpus(replace(corpus, document_starts=corpus.document_starts[:1]), 10).tokens) == 9


def test_sources_and_typed_lines_follow_their_documents(tmp_path):
    write_files(tmp_path, {f"{folder}/{n}.txt": f"In  {folder} {n}. Yes...\n:)" for folder in "ab" for n in range(9)})
    corpus = read(tmp_path / "a", tmp_path / "b", keep_lines=True)[0]
    assert corpus.lines[:2] == ["In  a 0. Yes...", ":)"]
    for part in (corpus, *split_corpus(corpus, 0.3), sample_corpus(corpus, 50)):
        assert [line.split()[1:3] for line in part.lines[::2]] == [
            [line.split()[1], line.split()[2] + "."] for line in lines_of(part)[::2]
        ]
        assert ["ab"[source] for source in part.document_sources] == [line.split()[1] for line in part.lines[::2]]
    assert len(sample_corpus(corpus, 4).document_sources) == 1
