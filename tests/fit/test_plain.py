"""`export --plain` against counts of the lines that `flashgram text` prints."""

import re
import subprocess
from collections import Counter, defaultdict
from itertools import islice
from pathlib import Path

import pytest
from pytest import approx

import flashgram
import sketches
from flashgram import FlashgramError, Sampling
from flashgram_host.link.connection import connect
from flashgram_host.link.verify import verify
from flashgram_host.simulator.simavr import simulate

VAULT = Path(__file__).parents[2] / "examples" / "vault"
HEADER = "lib/flashgram/notes_model.h"
ROW = re.compile(r"^FG_ROW\(([\d, ]+)\)(?: /\* (.*) \*/)?$", re.MULTILINE)


@pytest.fixture(scope="module")
def followers():
    """By context of 0, 1 or 2 words. None is the start and the end of a line."""
    counts = defaultdict(Counter)
    for line in sketches.flashgram("text", VAULT).stdout.splitlines():
        words = [None, *line.split(), None]
        for place in range(1, len(words)):
            for start in range(max(0, place - 2), place + 1):
                counts[tuple(words[start:place])][words[place]] += 1
    return counts


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    return flashgram.export(VAULT, tmp_path_factory.mktemp("plain"), plain=True, rare_words=True)


def prompt_for(context):
    """Unknown words before a short context make the model back off to it."""
    return " ".join(context[1:] if context[:1] == (None,) else ("zzz", "zzz", *context))


def offers(model, prompt, count=5):
    return {offer.word and offer.word.lower(): offer.probability for offer in model.next_words(prompt, count)}


@pytest.mark.parametrize("length", [0, 1, 2])
def test_next_shows_the_relative_frequencies_of_the_commonest_continuations(exported, followers, length):
    model = exported.model
    known = {None, *model.words}
    contexts = [context for context in followers if len(context) == length and known.issuperset(context)]
    contexts = [context for context in contexts if followers[context].total() >= 10]
    assert len(contexts) > 50 * length
    for context in contexts:
        counts, shown = followers[context], offers(model, prompt_for(context))
        for word, probability in shown.items():
            assert probability == approx(counts[word] / counts.total(), abs=0.009), (context, word)
        best = sorted((times for word, times in counts.items() if word in known), reverse=True)[:5]
        assert sorted(shown.values(), reverse=True)[: len(best)] == approx(
            [times / counts.total() for times in best], abs=0.009
        )


def test_every_word_is_possible_and_all_add_up_to_one(exported):
    model = exported.model
    for history in (["the", "voltage"], ["zzz"], []):
        others = model.probability(None, history) + model.probability("zzz", history)
        assert model.distribution(history).min() > 0
        assert model.distribution(history).sum() + others == approx(1)


@pytest.mark.parametrize(("temperature", "top_k"), [(1, 0), (0.5, 0), (1, 2), (2, 3)])
def test_temperature_and_top_k_act_on_each_word(tmp_path, temperature, top_k):
    lines = [f"We like {word} today." for word in ["tea"] * 5 + ["cake"] * 3 + ["jam"] * 2]
    model = flashgram.export(lines, tmp_path, plain=True, rare_words=True).model
    written = islice(model.generate("We", Sampling(temperature=temperature, top_k=top_k, length=2)), 2000)
    drawn = Counter(line.words[1] for line in written if line.words[0] == "like")
    weights = [share ** (1 / temperature) for share in (0.5, 0.3, 0.2)[: top_k or 3]]
    for word, weight in zip(["tea", "cake", "jam"], weights, strict=False):
        assert drawn[word] / drawn.total() == approx(weight / sum(weights), abs=0.04)


@pytest.mark.parametrize(("order", "cycle"), [(2, {"a", "rose", "is"}), (3, set())])
def test_greedy_decoding_follows_the_tables_into_their_cycle(tmp_path, order, cycle):
    lines = ["A rose is a flower.", "A rose is a plant.", "Here is a flower.", "Such a rose is rare."]
    model = flashgram.export(lines, tmp_path, plain=True, order=order, rare_words=True).model
    line = next(model.generate("A", Sampling(temperature=0)))
    assert set(line.cycle) == cycle
    assert line.continuation.startswith("rose is a rose" if cycle else "rose is a flower.")


def test_equally_common_words_do_not_stand_in_the_order_of_the_text(tmp_path):
    model = flashgram.export(
        ["So Rosalind hides tumour details.", "Well, Rosalind hides tumour details."], tmp_path, plain=True
    ).model
    assert model.classes[-1] == ["Rosalind", "details", "hides", "tumour"]


def test_options_set_the_sizes_and_are_remembered(tmp_path):
    (keep := tmp_path / "keep.txt").write_text("Zugspitze\n")
    options = {"order": 2, "top_k": 3, "vocab": 200, "keep": keep, "library": True}
    first = flashgram.export(VAULT, tmp_path / "out", plain=True, **options)
    assert (first.summary.words, first.summary.top_k, first.summary.trigrams) == (200, 3, 0)
    assert first.model.knows("Zugspitze")
    assert 'after "the": ' in (tmp_path / "out/src/notes_model.h").read_text("utf-8")
    assert flashgram.export(None, tmp_path / "out").model.image == first.model.image


def test_a_trained_model_gives_what_its_text_gives(exported, tmp_path):
    flashgram.train(VAULT, tmp_path / "full.model")
    again = flashgram.export(tmp_path / "full.model", tmp_path / "out", plain=True, rare_words=True)
    assert again.model.image == exported.model.image


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"classes": 5}, "no use for --classes"),
        ({"longest_phrase": 3, "weights": [1]}, "no use for --longest-phrase, --weights"),
        ({"purpose": "typing"}, "Leave out --for"),
        ({"vocab": 1000, "budget": 2000}, "lower --vocab"),
    ],
)
def test_what_cannot_be_done_is_refused(tmp_path, options, message):
    with pytest.raises(FlashgramError, match=message):
        flashgram.export(VAULT, tmp_path, plain=True, **options)


def test_the_header_has_each_table_on_a_row_that_names_its_words(exported, followers):
    rows = ROW.findall((exported.directory / HEADER).read_text("utf-8"))
    assert bytes(int(number) for numbers, _ in rows for number in numbers.split(",")) == exported.model.image
    tables = [comment[len("after ") :].split(": ", 1) for _, comment in rows if comment.startswith("after ")]
    assert sum(len(re.findall(r'(?:" |\(end\) )\d+', listed)) for _, listed in tables) == (
        exported.summary.bigrams + exported.summary.trigrams
    )
    for named, listed in tables:
        counts = followers[tuple(None if word == "(start)" else word[1:-1].lower() for word in named.split())]
        for word, weight in re.findall(r'"(\S+)" (\d+)', listed):
            assert int(weight) / 256 == approx(counts[word.lower()] / counts.total(), abs=0.008), named


def test_no_word_breaks_out_of_its_comment(tmp_path):
    words = ["*/", "/*", "/*/", "a??/", "???/", "b\\", "c\u202ed", "e\u2066f", '"', "*"]
    (text := tmp_path / "text.txt").write_text("".join(f"{one} {other}\n" for one in words for other in words), "utf-8")
    exported = flashgram.export(text, tmp_path / "out", plain=True, tokenized=True, top_k=20)
    assert set(exported.model.words) == set(words)
    header = exported.directory / HEADER
    assert header.read_text("utf-8").replace("\n", "").isprintable()
    command = ["gcc", "-std=c99", "-Wall", "-Werror", "-E", "-P", "-DFG_ROW(...)=@__VA_ARGS__", header]
    rows = subprocess.run(command, capture_output=True, text=True, check=True).stdout.split("@")[1:]
    assert bytes(int(number) for row in rows for number in row.split(",")) == exported.model.image


def test_a_mega_answers_like_the_reference_from_past_64_kb(tmp_path):
    lines = list(sketches.made_up_lines(60_000, seed=1))
    exported = flashgram.export(lines, tmp_path, plain=True, board="mega", budget=80_000, rare_words=True)
    assert 79_900 < len(exported.model.image) <= 80_000
    mega = sketches.build(tmp_path)
    with simulate(mega.project.board, mega.firmware.hex, realtime=False) as board, connect(board.port) as link:
        assert verify(link, mega.project.model, 500).words >= 500
