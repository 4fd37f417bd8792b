"""What a text says only once cannot be read back from a default model, whatever the text's size and shape."""

import random
import re
from functools import cache
from itertools import islice, pairwise
from pathlib import Path

import numpy as np
import pytest

import flashgram
from flashgram.image.layout import WORD_LEVELS, Detail
from flashgram.text.privacy.rare_words import NOTE_TOKENS, in_two_notes, run_hashes, token_places
from vaults import read, write_files

VAULT = Path(__file__).parents[2] / "examples" / "vault"
SECRET = "Rosalind hides a tumour under the clinic."
ENTRY = [SECRET, "Poor Rosalind hides a tumour under the clinic, she said.", "So Rosalind hides a tumour."]
SAID_ONCE = "My brother owes money to our neighbour."
"""Each of its words stands in other notes too, but none of its pairs does."""
ELSEWHERE = ["Neighbour and brother came.", "It owes my thanks.", "Our money is gone."]
ELSEWHERE += ["Brother or neighbour left.", "He owes us my coat.", "Our time is money, to be sure."]
HABIT = "Coffee tastes bitter today."


@cache
def sentences():
    text = " ".join(word for path in VAULT.glob("[LMP]*/*.md") for word in path.read_text("utf-8").split())
    return sorted(set(re.findall(r"(?<=\. )[A-Z][a-z ,]{25,110}\.", text)))


def entries(count, length):
    pool = iter(random.Random(count).sample(sentences(), count * length))
    found = [list(islice(pool, length)) for _ in range(count)]
    for number, line in enumerate(ELSEWHERE):
        found[number].append(line)
    for entry in found[0], found[-1]:
        entry.append(HABIT)
    found[count // 2] = [ENTRY[0], *found[count // 2], *ENTRY[1:]]
    found[-2].append(SAID_ONCE)
    return found


def notes(count, length):
    return {f"Day{number}.md": " ".join(entry) for number, entry in enumerate(entries(count, length))}


def diary(name):
    return {name: "".join(f"## 2031-03-{day:02}\n\n{' '.join(rows)}\n\n" for day, rows in enumerate(entries(20, 6), 1))}


def chat():
    lines = enumerate(line for entry in entries(20, 6) for line in entry)
    return {"Chat.txt": "".join(f"3/4/31, 10:{n % 60:02} - {('Ann', 'Bob')[n % 2]}: {line}\n" for n, line in lines)}


TEXTS = {
    "8 notes": lambda: notes(8, 1),
    "16 notes": lambda: notes(16, 5),
    "diary": lambda: diary("Diary.md"),
    "plain diary": lambda: diary("Diary.txt"),
    "chat": chat,
}


def exported(tmp_path, shape, **options):
    source = write_files(tmp_path / "text", TEXTS[shape]())
    if options.pop("trained", False):
        flashgram.train(source, source := tmp_path / "text.model")
    return flashgram.export(source, tmp_path / "out", **options)


def repeated_pairs(corpus):
    return in_two_notes(run_hashes(corpus.tokens, 2), token_places(corpus))


def words_of(text):
    return re.findall(r"\w+", text.lower())


def stored_pairs(model):
    contents = model.reader.contents
    spelled = {c << 8 | r: word.lower() for c, of in enumerate(contents.classes) for r, word in enumerate(of.spellings)}
    pairs = set()
    for level in WORD_LEVELS:
        for (a, b), table in contents.tables.get(level, {}).items():
            pairs |= {(b, word) for word, _ in table} | ({(a, b)} if level.a is Detail.WORD else set())
    return {(spelled.get(first), spelled.get(second)) for first, second in pairs}


def runs_in(texts, secret, length, times):
    rows = "\n".join(" ".join(words_of(row)) for text in texts for row in text.splitlines())
    runs = (" ".join(secret[at : at + length]) for at in range(len(secret) - length + 1))
    return {run for run in runs if rows.count(run) >= times}


def read_back(export):
    """The runs of the secrets that come out in a listing, by following the likeliest words, or by sampling.

    A model of thirty words draws any few of them sooner or later, so a sampled run needs four words, and to recur.
    """
    model, found = export.model, set()
    shown = [path.read_text("utf-8") for path in export.listings]
    drawn = [line.continuation for line in islice(model.generate("", flashgram.Sampling()), 100)]
    for secret in words_of(SECRET), words_of(SAID_ONCE):
        for place in range(1, len(secret) - 1):
            prompt, last = " ".join(secret[:place]), secret[place - 1]
            shown.append(f"{last} {next(model.generate(prompt, flashgram.Sampling(temperature=0))).continuation}")
            for offers in model.next_words, model.suggest:
                for first in offers(f"{prompt} ", 2):
                    shown += [f"{last} {first.word} {second.word}" for second in offers(f"{prompt} {first.word} ", 2)]
            for sampling in flashgram.Sampling(tries=1), flashgram.Sampling():
                drawn += [f"{last} {line.continuation}" for line in islice(model.generate(prompt, sampling), 3)]
        found |= runs_in(shown, secret, 3, times=1) | runs_in(drawn, secret, 4, times=2)
    return found


@pytest.mark.parametrize(
    ("shape", "options"),
    [
        *((shape, {"purpose": purpose}) for shape in TEXTS for purpose in ("writing", "typing")),
        ("chat", {"purpose": "messages", "budget": 6000}),
        ("diary", {"purpose": "typing", "trained": True}),
        ("16 notes", {"trained": True}),
        ("16 notes", {"plain": True}),
        ("8 notes", {"longest_phrase": 1}),
        ("16 notes", {"longest_phrase": 1, "order": 2}),
        ("16 notes", {"purpose": "typing", "classes": 200}),
    ],
)
def test_what_is_said_once_or_in_one_entry_cannot_be_read_back(tmp_path, shape, options):
    export = exported(tmp_path, shape, **options)
    assert read_back(export) == set()
    assert stored_pairs(export.model).isdisjoint([*pairwise(words_of(SECRET)), *pairwise(words_of(SAID_ONCE))])
    assert export.summary.left_out.private_pairs_share > 0.5


@pytest.mark.parametrize("purpose", ["writing", "typing"])
def test_with_rare_words_it_can_be_read_back(tmp_path, purpose):
    export = exported(tmp_path, "16 notes", purpose=purpose, rare_words=True)
    assert "rosalind hides a" in read_back(export)
    assert export.summary.left_out.private_pairs_share == 0


@pytest.mark.parametrize("shape", ["16 notes", "diary"])
def test_a_name_in_one_entry_is_completed_but_nothing_follows_from_it(tmp_path, shape):
    model = exported(tmp_path, shape, purpose="typing").model
    assert model.suggest("Rosa", 1)[0].word.lower() == "rosalind"
    assert np.array_equal(model.distribution(["rosalind"]), model.distribution(["tumour"]))
    assert model.next_words("Coffee tastes", 1)[0].word == "bitter"


@pytest.mark.parametrize("purpose", ["writing", "typing"])
def test_the_order_of_the_words_of_one_note_leaves_no_trace(tmp_path, purpose):
    def image(line):
        source = write_files(tmp_path / line, notes(16, 2) | {"Secret.md": f"We saw {line}. Then {line} left."})
        return flashgram.export(source, tmp_path / f"{line}.out", purpose=purpose).model.image

    assert image("yaks zebras quails") == image("zebras quails yaks")


@pytest.mark.parametrize("name", ["Diary.md", "Diary.txt"])
@pytest.mark.parametrize(("between", "is_repeated"), [(NOTE_TOKENS - 50, False), (NOTE_TOKENS + 50, True)])
def test_places_in_one_file_count_as_two_notes_only_far_apart(tmp_path, name, between, is_repeated):
    filler = "".join(f"We saw {'ab' * (number % 7 + 1)} there.\n\n" for number in range(between // 6))
    corpus = read(write_files(tmp_path, {name: f"Red barn.\n\n{filler}Red barn again.\n"}))[0]
    assert repeated_pairs(corpus)[corpus.tokens == corpus.words.index("barn")].tolist() == [is_repeated] * 2


def test_a_long_note_among_others_is_one_note(tmp_path):
    long = "Red barn.\n\n" + "We saw it there.\n\n" * NOTE_TOKENS + "Red barn again, and a blue door.\n"
    corpus = read(write_files(tmp_path, {"Long.md": long, "Short.md": "The blue door"}))[0]
    repeated = {corpus.words[token] for token in corpus.tokens[repeated_pairs(corpus)]}
    assert repeated == {"door"}


def export_beside_a_note_that_repeats(line, folder):
    write_files(folder, {"Note.md": "".join(f"{line} {page}.\n\n" for page in range(60))})
    sources = [VAULT / "Electronics", VAULT / "Microcontrollers", folder / "Note.md"]
    return flashgram.export(sources, folder / "board", purpose="typing").model


def test_a_pair_that_one_note_repeats_does_not_show_through_the_class_tables(tmp_path):
    model = export_beside_a_note_that_repeats("The capacitor resistor voltage diode is on page", tmp_path)
    assert model.probability("resistor", ["the", "capacitor"]) < 0.02


def test_a_triple_that_one_note_repeats_does_not_show_through_the_class_tables(tmp_path):
    model = export_beside_a_note_that_repeats("It is the resistor is the base of the diode", tmp_path)
    assert model.probability("base", ["is", "the"]) < 2 * model.probability("base", ["with", "the"])
