"""What a model for writing stores of a text, and what it must not."""

import random
import shutil
from collections import Counter
from itertools import islice
from pathlib import Path

import numpy as np
import pytest

import flashgram
from flashgram.image.layout import Contents, Section, WordClass
from flashgram.image.phrases import pack_phrases, read_phrases
from flashgram.model import Sampling
from flashgram.purposes.writing.grammar import Language, clauses, expectation, language_of, tag
from flashgram.text.prose import split_sentences
from flashgram.text.sources.reader import read_corpus
from flashgram.text.tokenizer import Splitting, tokenize
from random_models import random_phrases

VAULT = Path(__file__).parents[2] / "examples" / "vault"


def words_of(text):
    return tuple(word for word in tokenize(text, Splitting.PROSE) if word[0].isalnum())


def listed_phrases(folder):
    return [words_of(line) for line in (folder / "phrases.txt").read_text("utf-8").splitlines()]


def written(model, count):
    return [line.continuation for line in islice(model.generate("", Sampling()), count)]


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    return flashgram.export(VAULT, tmp_path_factory.mktemp("phrases") / "out")


def test_a_phrase_is_short_and_stands_in_two_notes(exported):
    corpus, _ = read_corpus([str(VAULT)])
    notes = [" ".join(corpus.words[word] for word in note) for note in np.split(corpus.tokens, corpus.document_starts)]
    notes = [f" {' '.join(words_of(note))} " for note in notes]
    phrases = listed_phrases(exported.directory)
    assert len(phrases) == exported.summary.phrases > 200
    assert max(map(len, phrases)) == exported.summary.longest_phrase == 6
    texts = [f" {' '.join(phrase)} " for phrase in phrases]
    assert [text for text in texts if sum(text in note for note in notes) < 2 or any(map(str.isdigit, text))] == []


def test_no_two_phrases_cover_a_sentence_of_the_notes(exported):
    phrases = set(listed_phrases(exported.directory))
    paragraphs = (line for path in VAULT.rglob("*.md") for line in path.read_text("utf-8").splitlines())
    for words in filter(
        None,
        (words_of(sentence) for text in paragraphs for sentence in split_sentences(text) if sentence.endswith(".")),
    ):
        from_start = max(size for size in range(7) if not size or words[:size] in phrases)
        from_end = max(size for size in range(7) if not size or words[-size:] in phrases)
        assert from_start + from_end < len(words), words


def test_a_run_of_words_that_one_note_holds_is_no_phrase_even_if_its_triples_recur(tmp_path):
    notes = shutil.copytree(VAULT / "Electronics", tmp_path / "notes")
    for number in range(2):
        (notes / f"{number}.md").write_text(
            f"Rosalind has a {('dog', 'cat')[number]}. {('Tom', 'Ann')[number]} has a tumour."
        )
    (notes / "secret.md").write_text(
        "Rosalind has a tumour in the middle of the left side of the neck. Rosalind has a tumour at the input."
    )

    def stored(**options):
        phrases = listed_phrases(flashgram.export(notes, tmp_path / f"out{len(options)}", **options).directory)
        return any("rosalind" in phrase and "tumour" in phrase for phrase in phrases)

    assert not stored()
    assert stored(rare_words=True, budget=60_000, board="mega")


def test_a_banned_word_and_its_gap_are_in_no_phrase(tmp_path):
    (tmp_path / "ban.txt").write_text("the\n")
    folder = flashgram.export(VAULT, tmp_path / "out", ban=tmp_path / "ban.txt", budget=9000).directory
    text = " ".join(" ".join(words_of(path.read_text("utf-8"))) for path in VAULT.rglob("*.md"))
    phrases = listed_phrases(folder)
    assert len(phrases) > 50 and not any("the" in phrase for phrase in phrases)
    assert sum(" ".join(phrase) not in text for phrase in phrases) < 0.05 * len(phrases)  # brackets are cut out


@pytest.mark.parametrize("longest", [1, 4])
def test_the_longest_phrase_is_as_asked(tmp_path, longest):
    result = flashgram.export(VAULT, tmp_path, longest_phrase=longest, budget=7000)
    assert max(map(len, listed_phrases(tmp_path)), default=1) == longest
    assert bool(listed_phrases(tmp_path)) == bool(result.summary.phrases) == (longest > 1)
    assert "capacitor" in next(result.model.generate("What is a capacitor?", Sampling())).words
    assert result.summary.model_bytes > 0.95 * 7000
    assert all(line[-1] in ".!?" for line in written(result.model, 20))


def test_a_folder_remembers_that_it_is_to_hold_no_phrases(tmp_path):
    flashgram.export(VAULT, tmp_path, longest_phrase=1, budget=7000)
    again = flashgram.export(VAULT, tmp_path)
    assert again.summary.phrases == 0 and any("--longest-phrase 1" in note for note in again.notes)
    assert flashgram.export(VAULT, tmp_path, forget=True).summary.phrases > 0


def test_fortunes_that_open_alike_give_varied_lines(tmp_path):
    rng = random.Random(1)
    openings = ["You will soon"] * 6 + ["A friend will", "Your patience will", "Tomorrow you may", "It is time to"]
    verbs = ["find", "lose", "remember", "share", "repair", "forget", "discover", "admire"]
    things = [f"{a} {b}" for a in ("an old", "a small", "a quiet", "your own") for b in ("key", "song", "road", "gift")]
    places = ["", " in the garden", " before the winter", " with a stranger", " after a long day"]
    fortunes = {
        f"{rng.choice(openings)} {rng.choice(verbs)} {rng.choice(things)}{rng.choice(places)}." for _ in range(220)
    }
    (tmp_path / "fortunes.txt").write_text("\n".join(sorted(fortunes, key=lambda _: rng.random())) + "\n")
    counts = Counter(written(flashgram.export(tmp_path / "fortunes.txt", tmp_path / "out").model, 200))
    assert len(counts) >= 165 and max(counts.values()) <= 5  # drawn by their own rule, 188 would be distinct


def test_a_language_without_a_tagger_gets_phrases(tmp_path):
    for path in VAULT.glob("[EMP]*/*.md"):
        (tmp_path / "notes").mkdir(exist_ok=True)
        foreign = path.read_text("utf-8").lower().translate(str.maketrans("aeioutnsh", "аеиоутнсх"))
        (tmp_path / "notes" / path.name).write_text(foreign, "utf-8")
    result = flashgram.export(tmp_path / "notes", tmp_path / "out", budget=12_000, rare_words=True)
    assert result.summary.phrases > 150 and len(set(written(result.model, 100))) > 95


def test_sources_have_their_shares_of_the_sentences(tmp_path):
    sources = [VAULT / "Electronics", VAULT / "Microcontrollers"]
    own = {word for path in sources[0].glob("*.md") for word in words_of(path.read_text("utf-8"))}
    own -= {word for path in sources[1].glob("*.md") for word in words_of(path.read_text("utf-8"))}

    def share(weights):
        model = flashgram.export(sources, tmp_path / weights, weights=weights, budget=9000).model
        return sum(not own.isdisjoint(words_of(line)) for line in written(model, 200)) / 200

    assert share("85,15") > 2 * share("15,85")


def test_a_word_list_beside_the_notes_still_fits_for_writing(tmp_path):
    (tmp_path / "list.txt").write_text(
        "".join(
            f"{word} {900 - 9 * n}\n"
            for n, word in enumerate(["zebra", *(a + b for a in "bdfgk" for b in ("ana", "olo", "uru", "ivi"))])
        )
    )
    result = flashgram.export([VAULT, tmp_path / "list.txt"], tmp_path / "out", purpose="writing", budget=12_000)
    assert result.summary.phrases > 200 and "zebra" in result.model.words


@pytest.mark.parametrize("seed", range(10))
def test_phrases_come_back_as_they_were_packed(seed):
    classes = [WordClass(0, ["x"] * 200, [])] * 9
    phrases = random_phrases(random.Random(seed), [number << 8 | rank for number in range(2, 9) for rank in range(200)])
    section = pack_phrases(phrases, len(classes))
    assert read_phrases(Contents(3, Splitting.PROSE, 0, classes, sections={Section.PHRASES: section})) == phrases


def demand(text, language=Language.ENGLISH):
    before, after = (part.split() for part in text.split("|"))
    return expectation(tag([*before, *after, "."], language)[:-1], len(before), language)


@pytest.mark.parametrize(
    ("one", "other", "can_swap"),
    [
        ("We can | measure the voltage", "It is hard to | find the fault", True),
        ("The small resistor | gets hot", "A timer | counts the cycles", True),
        ("The small resistor | gets hot", "The timers | count the cycles", False),
        ("This is a | small resistor", "This is an | old resistor", False),
        ("It makes the | task easier", "It solves the | task", False),
    ],
)
def test_sentences_swap_endings_only_where_they_ask_the_same(one, other, can_swap):
    assert demand(one) and demand(other) and (demand(one) == demand(other)) == can_swap


def test_fragments_and_relative_clauses_are_not_used():
    def used(text):
        words = text.split()
        spans = clauses(tag([*words, "."], Language.ENGLISH)[:-1], True, Language.ENGLISH)
        return [" ".join(words[start:end]) for start, end in spans]

    assert used("Allows for a larger current") == used("A resistor with three colours") == []
    assert used("This is a diode , but we don't mind the heat") == ["This is a diode", "we don't mind the heat"]
    assert used("If we read books in bed , it is cold") == ["we read books", "we read books in bed"]
    assert used("This is what we can measure with it") == []
    assert demand("The value of the | resistor is small") is None


def test_a_clause_that_begins_with_a_comma_gives_no_empty_phrase(tmp_path):
    lines = (f"We like the {thing}, but, it is a small {thing}.\n" for thing in ("diode", "coil", "timer"))
    assert flashgram.export(flashgram.Text("".join(lines)), tmp_path, rare_words=True).summary.words


@pytest.mark.parametrize(
    ("text", "language"),
    [("the dog is not here", Language.ENGLISH), ("der hund ist nicht da", Language.GERMAN), ("le chien est là", None)],
)
def test_a_language_is_known_by_its_little_words(text, language):
    assert language_of(text.split()) is language


def test_words_that_take_many_bytes_to_spell_leave_room_for_fewer_phrases(tmp_path):
    rng = random.Random(1)
    words = ["".join(rng.choices("абвгдежзиклмнопрстуфхцчшщыэюя", k=12)) for _ in range(400)]
    lines = [[*rng.sample(words, 3), rng.choice("ивку"), *rng.sample(words, 3)] for _ in range(800)]
    text = flashgram.Text("".join(f"{' '.join(line)}.\n" for line in lines))
    summary = flashgram.export(text, tmp_path, budget=7_000, rare_words=True).summary
    assert summary.model_bytes <= 7_000 and summary.phrases > 10


def test_a_script_without_spaces_has_topics(tmp_path):
    (notes := tmp_path / "notes").mkdir()
    for number, (what, where) in enumerate(zip("猫狗鸟鱼" * 2, "山山河河家家湖湖", strict=True)):
        (notes / f"{number}.md").write_text(f"{what}在{where}。我看{what}。{what}很好。\n", "utf-8")
    model = flashgram.export(notes, tmp_path / "out").model
    assert "鸟" in next(model.generate("鸟。", Sampling())).words
