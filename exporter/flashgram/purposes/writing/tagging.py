"""Parts of speech for English and German, by the Hanover Tagger (Wartena 2019).

Its English tags are those of the British National Corpus (C5), and its German ones are STTS. Only this file knows them.
"""

import re
from collections.abc import Sequence
from enum import Enum, auto
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any, NamedTuple


class Language(Enum):
    """The value names the tagger's model."""

    ENGLISH = "en"
    GERMAN = "ger"


class Part(Enum):
    FINITE_VERB = auto()
    OTHER_VERB = auto()
    """An infinitive, a participle, or the particle that a German verb leaves at the end of its clause."""
    SUBORDINATOR = auto()
    RELATIVE = auto()
    """A relative pronoun or a question word."""
    CONJUNCTION = auto()
    PREPOSITION = auto()
    DETERMINER = auto()
    NOUN = auto()
    PRONOUN = auto()
    ADJECTIVE = auto()
    ADVERB = auto()
    COMMA = auto()
    OTHER = auto()


class Usage(NamedTuple):
    """How a word is used."""

    part: Part
    tags: tuple[str, ...]
    """The tagger's own names: one, or two for a word such as "it's"."""
    has_content: bool
    """Whether it is a noun, an adjective or a full verb."""


class Tagged(NamedTuple):
    place: int
    """The index of its word in the sentence. The two halves of "it's" share one."""
    text: str
    part: Part
    form: str
    """Tells the forms of a verb apart, as far as they must agree with other words."""
    tag: str
    """The tagger's own name, which is finer than the part."""
    is_german: bool


ARTICLES = (("a",), ("an",), ("die", "eine", "einer"), ("den", "einen"), ("das",))
"""Nouns can take each other's place if they follow articles of the same group."""
BEFORE_INFINITIVES = ("VM0", "TO0")
"""The tags of the English "can", "must" and the like, and of "to" before a verb."""
_TAGS = {
    Part.OTHER_VERB: "PTKVZ",
    Part.SUBORDINATOR: "CJS CJT KOUS",
    Part.RELATIVE: "DTQ PNQ AVQ PRELS PRELAT PWS PWAV PWAT",
    Part.CONJUNCTION: "CJC KON",
    Part.PREPOSITION: "PRP PRF TO0 APPR APPRART KOUI",
    Part.DETERMINER: "AT0 DPS ART PPOSAT PDAT PIAT",
    Part.NOUN: "NN NN0 NN1 NN2 NP0 NE NNA NNI",
    Part.PRONOUN: "PNP PNI EX0 DT0 PPER PDS PIS",
    Part.ADJECTIVE: "AJ0 AJC AJS ADJ(A) ADJ(D)",
    Part.ADVERB: "AV0 XX0 ADV PTKNEG PROAV",
}
_PARTS = {tag: part for part, tags in _TAGS.items() for tag in tags.split()}
_GERMAN_PARTS = _PARTS | {"PRF": Part.OTHER_VERB}  # "sich" belongs to its verb; the English PRF is "of"
_LITTLE_WORDS = {
    Language.ENGLISH: frozenset("the and that it with you this are be not can they have from".split()),  # noqa: SIM905
    Language.GERMAN: frozenset("der das und ist nicht mit ein eine wird werden von zu sich auf".split()),  # noqa: SIM905
}
_LEAST_LITTLE_SHARE = 0.04
"""Little words make up a sixth of English and of German prose, and next to nothing of other languages."""
_BEAM = 7
"""A tag or a path of tags is given up if its log probability lies so far below the best."""
_NOTHING, _START, _END = range(3)
"""The tagger's numbers for the edges of a sentence."""
_CONTRACTION = re.compile(r"(.+)(n't|'s|'re|'ve|'ll|'d|'m)")


def language_of(words: Sequence[str]) -> Language | None:
    """The language of some lower-case words, or None if they show neither English nor German."""
    hits = {language: sum(map(little.__contains__, words)) for language, little in _LITTLE_WORDS.items()}
    best = max(hits, key=hits.__getitem__)
    return best if hits[best] > _LEAST_LITTLE_SHARE * len(words) else None


def tag(spellings: Sequence[str], language: Language) -> list[Tagged]:
    """A gap, which is spelled as nothing, is tagged like a name."""
    pieces = [(place, piece) for place, word in enumerate(spellings) for piece in _pieces(word or "X", language)]
    tags = _likeliest_tags([piece for _, piece in pieces], language)
    return [_tagged(place, piece.lower(), name, language) for (place, piece), name in zip(pieces, tags, strict=True)]


def usage_of(pieces: Sequence[Tagged]) -> Usage:
    part, tags = pieces[0].part, tuple([piece.tag for piece in pieces])
    return Usage(part, tags, part in (Part.NOUN, Part.ADJECTIVE) or tags[0].startswith("VV"))


def _pieces(word: str, language: Language) -> Sequence[str]:
    """The English tagger learned from text in which "don't" is "do n't"."""
    return match.groups() if language is Language.ENGLISH and (match := _CONTRACTION.fullmatch(word)) else (word,)


def _tagged(place: int, text: str, name: str, language: Language) -> Tagged:
    is_german = language is Language.GERMAN
    if not name.startswith("V"):
        part = Part.COMMA if text == "," else (_GERMAN_PARTS if is_german else _PARTS).get(name, Part.OTHER)
        return Tagged(place, text, part, "", text if text == "an" else name, is_german)  # "an" is no "a"
    if is_german:  # VV(FIN), VA(INF) and so on; a finite verb shows its number in its last letter
        is_finite = name.endswith(("(FIN)", "(IMP)"))
        form = text[-1] if is_finite else name[2:]
    else:  # VVZ, VBD and so on; the forms of "be" each take another subject
        is_finite = name[-1] in "BDZ0"
        form = text if is_finite and name.startswith("VB") else name[-1]
    return Tagged(place, text, Part.FINITE_VERB if is_finite else Part.OTHER_VERB, form, name, is_german)


def _likeliest_tags(words: Sequence[str], language: Language) -> list[str]:
    """Viterbi's algorithm over the tagger's trigram of tags. Its own `tag_sent` takes several times as long."""
    tagger = _tagger(language)
    paths: list[tuple[float, tuple[int, ...]]] = [(0, (_NOTHING, _START))]
    for choices in [_possible_tags(word, language) for word in words] + [[(_END, 0)]]:
        longer = [
            (score + tagger.LP_trans_word[tags[-2:]][tag] + likelihood, (*tags, tag))
            for score, tags in paths
            for tag, likelihood in choices
        ]
        longer.sort()
        paths = list({path[1][-2:]: path for path in longer if path[0] > longer[-1][0] - _BEAM}.values())
    return [tagger.int2tag[tag] for tag in max(paths)[1][2:-1]]


@lru_cache(1 << 15)
def _possible_tags(word: str, language: Language) -> list[tuple[int, float]]:
    """Each with log P(word | tag). Capitals give away an acronym, even "LED", and a new German noun."""
    tagger, is_german = _tagger(language), language is Language.GERMAN
    is_acronym = word.removesuffix("s").isupper() and len(word) > 2
    if is_acronym or (is_german and word[0].isupper() and word.lower() not in tagger.cache):
        return [(tagger.tag2int["NN" if is_german else "NN2" if word[-1] == "s" else "NN1"], 0)]
    joint = tagger.tag_word(word if is_german else _known_word_like(word))
    tags = [(tagger.tag2int[name], float(log_p)) for name, log_p in joint if log_p > joint[0][1] - _BEAM]
    known = [(tag, log_p - tagger.LP_wtag[tag]) for tag, log_p in tags if tag in tagger.LP_wtag]
    return known or _possible_tags("ACRONYM", language)


def _known_word_like(word: str) -> str:
    """The tagger is very slow at new words. In English, one that it knows with the longest same ending will do."""
    like = next(filter(None, (_english_words_by_ending().get(word[at:].lower()) for at in range(len(word)))), word)
    return like.capitalize() if word[0].isupper() else like


@cache
def _english_words_by_ending() -> dict[str, str]:
    known = _tagger(Language.ENGLISH).cache
    return {word[at:]: word for word in known for at in range(1, len(word))} | {word: word for word in known}


@cache
def _tagger(language: Language) -> Any:
    from HanTa.HanoverTagger import HanoverTagger  # slow to import

    # By its whole path: the tagger would rather unpickle a file of that name in the working directory.
    return HanoverTagger(str(files("HanTa") / f"morphmodel_{language.value}.pgz"))
