"""Fit a ready-made model from a folder of public text."""

import argparse
import re
from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np
import public_text
from public_text import words_in
from typing_habits import CLOSERS, OPENERS, SHORT_FORMS, Habits, Typist

from flashgram.fit.counts import count_corpus
from flashgram.fit.fitting import SingleFit, fit_within_budget
from flashgram.fit.material import Material
from flashgram.fit.options import FitOptions, first_plan
from flashgram.image.layout import PurposeName, Section, Table
from flashgram.image.writer import pack
from flashgram.purposes.messages import packed_words
from flashgram.purposes.messages.letter_weights import decisions_of, fit_letter_tables
from flashgram.purposes.messages.stand_ins import stand_ins
from flashgram.reference.messages.coder import HEADER_BYTES, MOST_WEIGHT_BYTES
from flashgram.reference.reader import Reader
from flashgram.text.builder import CorpusBuilder
from flashgram.text.tokenizer import Splitting, fold

WRITTEN = Path(__file__).with_name("messages")
SENTENCES_A_DOCUMENT = 20
LEAST_OCCURRENCES, PASSES = 3, 4  # for the letter model; public text has no secrets to guard
SIGN_OR_NUMBER = re.compile(r"\W+|\d{1,3}|\d\d?[ap]m")


class Part(NamedTuple):
    source: str
    """A file of WRITTEN, or a public text: tatoeba, voice or dialogues."""
    language: str
    share: float
    sentences: int = 0
    """Of a public text, so many of those that are most like the written messages."""


@dataclass(frozen=True)
class Design:
    label: int
    budget: int
    words: int
    classes: int
    weight_bytes: int
    escape_odds: float
    """Above 1, since real messages are less predictable than those that it learns from."""
    habits: Habits
    parts: tuple[Part, ...]
    examples: int = 60_000


ENGLISH = (
    Part("en", "en", 27),
    Part("en-help", "en", 4),
    Part("en-radio", "en", 4),
    Part("reports", "", 1),
    Part("tatoeba", "en", 33, 70_000),
    Part("dialogues", "en", 23, 130_000),
    Part("voice", "en", 9, 30_000),
)
_OTHERS = {"it": 6, "pl": 5, "de": 5, "es": 3, "pt": 1.5, "fr": 1.5, "nl": 1, "uk": 1.5}
WORLD = (
    Part("en", "en", 3),
    Part("en-help", "en", 1),
    Part("en-radio", "en", 8),
    Part("reports", "", 10),
    Part("reports-translated", "", 1.5),
    Part("tatoeba", "en", 4, 24_000),
    Part("dialogues", "en", 6, 30_000),
    Part("voice", "en", 2, 10_000),
    Part("ru", "ru", 13),
    Part("tatoeba", "ru", 5, 1_000),
    Part("voice", "ru", 17, 32_000),
    *(Part(code, code, 0.4 * share) for code, share in _OTHERS.items()),
    *(Part("tatoeba", code, 0.3 * share, 1_000) for code, share in _OTHERS.items()),
    *(Part("voice", code, 0.3 * share, int(1_200 * share)) for code, share in _OTHERS.items()),
    Part("others", "others", 1),
    Part("tatoeba", "others", 3, 18_000),
)
ON_A_MESH = Habits(
    run_on=0.15,
    filler=0.04,
    small_letters=0.15,
    short_forms=0.04,
    no_stop=0.7,
    dots=0.04,
    no_spaces=0.03,
    smiley=0.02,
    emoji=0.1,
    odd_words=0.05,
)
DESIGNS = {
    "en-small-1": Design(1, 15_000, 2_250, 44, 3_000, 1.5, Habits(), ENGLISH),
    "en-large-1": Design(2, 160_000, 13_000, 130, 20_000, 2.4, Habits(), ENGLISH),
    "world-1": Design(3, 200_000, 18_000, 160, MOST_WEIGHT_BYTES - 300, 2, ON_A_MESH, WORLD, examples=100_000),
}


class Texts:
    def __init__(self, folder: Path) -> None:
        self._folder, self._sentences = folder, {}

    def sentences(self, part: Part) -> list[str]:
        if (key := part._replace(share=0)) not in self._sentences:
            self._sentences[key] = self._selected(part) if part.sentences else written(part.source)
        return self._sentences[key]

    def edited(self, language: str) -> list[str]:
        """Sentences whose spelling somebody has checked."""
        return public_text.tatoeba(self._folder, language) + public_text.common_voice(self._folder, language)

    def typist(self, habits: Habits, seed: int) -> Typist:
        return Typist(habits, self._names, self._foreign_words, self._english_words, seed)

    def _selected(self, part: Part) -> list[str]:
        if part.source == "dialogues":
            found = public_text.self_dialogues(self._folder)
        else:
            read = public_text.tatoeba if part.source == "tatoeba" else public_text.common_voice
            found = read(self._folder, part.language)
        wanted = [line for path in sorted(WRITTEN.glob(f"{part.language}*.txt")) for line in written(path.stem)]
        return public_text.most_like(wanted, found, part.sentences)

    @cached_property
    def _names(self) -> list[str]:
        text = "\n".join(line for language in ("en", "it", "pl", "es") for line in self.edited(language))
        return sorted(set(re.findall(r"(?<=[a-z] )[A-Z][a-z]{2,9}\b", text)))

    @cached_property
    def proper_nouns(self) -> dict[str, str]:
        """By their lower case, so that messages in small letters do not take their capitals away."""
        only_capitalized = self._english_words - set(re.findall(r"\b[a-z]+\b", "\n".join(self.edited("en"))))
        return {name.lower(): name for name in self._names if name.lower() in only_capitalized}

    @cached_property
    def _english_words(self) -> set[str]:
        return set(words_in("\n".join(self.edited("en"))))

    @cached_property
    def _foreign_words(self) -> list[str]:
        """Short words of many languages stand in for slang."""
        return re.findall(r"\b[a-z]{2,6}\b", "\n".join(self.edited("others")))


def written(name: str) -> list[str]:
    return (WRITTEN / f"{name}.txt").read_text("utf-8").splitlines()


def typed(typist: Typist, part: Part, sentence: str, others: list[str]) -> str:
    """Reports come from machines, which have no habits."""
    return typist.message(sentence, others, part.language == "en") if part.language else typist.filled(sentence)


def documents(texts: Texts, typist: Typist, part: Part) -> list[list[str]]:
    """A template's variants are one document, so that the fit does not take them for independent evidence."""
    sentences = texts.sentences(part)
    if part.sentences:
        groups = [sentences[at : at + SENTENCES_A_DOCUMENT] for at in range(0, len(sentences), SENTENCES_A_DOCUMENT)]
    else:
        groups = [[line] * (3 + line.count("|")) * (1 if part.language else 10) for line in sentences]
    return [[typed(typist, part, sentence, sentences) for sentence in group] for group in groups]


def sample(texts: Texts, design: Design, count: int) -> list[str]:
    typist = texts.typist(design.habits, seed=2)
    # A share is of the tokens, so a part with short sentences gives somewhat more of them.
    weights = [part.share / np.mean(list(map(len, texts.sentences(part)))) ** 0.5 for part in design.parts]
    parts = typist.random.choices(design.parts, weights, k=count)
    return [typed(typist, part, typist.random.choice(own := texts.sentences(part)), own) for part in parts]


def allowed_words(texts: Texts, design: Design) -> set[str]:
    """So that no misspelling is suggested: ours, and those that edited text has twice."""
    languages = {part.language for part in design.parts if part.language}
    edited = Counter(word for language in languages for line in texts.edited(language) for word in words_in(line))
    ours = [line for part in design.parts if not part.sentences for line in texts.sentences(part)]
    ours = [re.sub("[{|}]|<.*?>", " ", line) for line in [*ours, *SHORT_FORMS.values(), *OPENERS, *CLOSERS]]
    allowed = {word for word, times in edited.items() if times > 1} | {
        fold(word) for line in ours for word in packed_words(line)
    }
    return allowed | {word.replace("ё", "е") for word in allowed}


def fit_words(texts: Texts, design: Design, blocked: re.Pattern[str]) -> SingleFit:
    builder, typist = CorpusBuilder(Splitting.PROSE), texts.typist(design.habits, seed=1)
    for number, part in enumerate(design.parts):
        for document in documents(texts, typist, part):
            builder.add(map(packed_words, document), divisible=False, source=number)
    corpus = builder.finish()
    counts = count_corpus(corpus, [part.share for part in design.parts])

    # A sign or number must be common, and any other word must be known to be spelled right.
    allowed, occurrences = allowed_words(texts, design), np.bincount(counts.w, counts.occurrences, len(corpus.words))
    storable = [
        (word in allowed or (times >= 20 and bool(SIGN_OR_NUMBER.fullmatch(word)))) and not blocked.fullmatch(word)
        for word, times in zip(corpus.words, occurrences, strict=True)
    ]
    needed = set(words_in(re.sub("<.*?>", "", " ".join(written("en-help")))))
    spellings = [texts.proper_nouns.get(word, word) for word in corpus.spellings]
    kept = [number for number, word in enumerate(corpus.words) if word in needed]
    material = Material(counts, spellings, corpus.splitting, np.array(storable), is_private=False, kept=kept)
    budget = design.budget - HEADER_BYTES - design.weight_bytes
    options = FitOptions(budget, words=design.words, classes=design.classes, purpose=PurposeName.MESSAGES)
    return fit_within_budget(material, first_plan(counts, options))


def with_more_escape(table: Table, odds: float) -> Table:
    listed = sum(weight for _, weight in table) / 256
    return [(entry, max(1, round(weight / (listed + odds * (1 - listed))))) for entry, weight in table]


def with_letters(words: SingleFit, messages: list[str], design: Design) -> bytes:
    odds = {level: design.escape_odds if level.order > 1 else 1 for level in words.contents.tables}
    tables = {
        level: {key: with_more_escape(table, odds[level]) for key, table in own.items()}
        for level, own in words.contents.tables.items()
    }
    contents = replace(words.contents, tables=tables, sections={Section.LABEL: bytes([design.label])})
    image = pack(contents, words.codebook)
    size = min(MOST_WEIGHT_BYTES, design.budget - len(image) - HEADER_BYTES)
    decisions = decisions_of([*messages, *stand_ins(messages)], Reader(image))
    letters = fit_letter_tables(decisions, size, LEAST_OCCURRENCES, PASSES)
    return pack(replace(contents, letter_tables=letters.to_bytes()), words.codebook)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="of public text")
    parser.add_argument("design", choices=DESIGNS)
    parser.add_argument("output", type=Path, help="a .bin file for the model")
    parser.add_argument("--block", type=Path, help="a file of regular expressions for words that it must not hold")
    arguments = parser.parse_args()
    texts, design = Texts(arguments.folder), DESIGNS[arguments.design]
    if not texts.edited("en"):
        parser.error(f"{arguments.folder} holds none of the public text. README.md says what belongs there.")
    messages = sample(texts, design, design.examples)
    blocked = re.compile("|".join(arguments.block.read_text("utf-8").split()) if arguments.block else "")
    arguments.output.write_bytes(with_letters(fit_words(texts, design, blocked), messages, design))


if __name__ == "__main__":
    main()
