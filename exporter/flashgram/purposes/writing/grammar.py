"""Where an English or German sentence can be cut, and what its first part then expects of any second part.

The Hanover Tagger (Wartena 2019) finds the parts of speech, with the tags of the British National Corpus (C5) and of
STTS. We name each by one letter, so that a rule of grammar can be a regular expression. There is no parser. Only
clauses with exactly one finite verb are used, which leaves out fragments and most sentences with a wrong tag.
"""

import re
from collections.abc import Hashable, Iterator, Sequence
from enum import Enum
from functools import cache, lru_cache
from importlib.resources import files
from itertools import pairwise
from typing import Any, NamedTuple

import regex


class Language(Enum):
    """The value names the tagger's model."""

    ENGLISH = "en"
    GERMAN = "ger"


class Tag(NamedTuple):
    word: str
    """In lower case."""
    part: str
    """A letter of `_TAGS` or `_OWN_CLASSES`, V for a finite verb, or X for anything else."""
    name: str
    """The tagger's own name, which is finer than the part. Empty for a language without a tagger."""
    form: str = ""
    """Tells the forms of a verb apart, as far as they must agree with other words."""

    @property
    def has_content(self) -> bool:
        """Whether it is a noun, an adjective or a full verb. Without a tagger, every long word counts."""
        return (self.part in "NA" or self.name.startswith("VV")) if self.name else len(self.word) > 3


_TAGS = {
    "N": "NN NN0 NN1 NN2 NP0 NE NNA NNI",  # noun
    "O": "PNP PNI EX0 DT0 PPER PDS PIS",  # pronoun
    "D": "AT0 DPS ART PPOSAT PDAT PIAT",  # determiner
    "A": "AJ0 AJC AJS ADJ(A) ADJ(D)",  # adjective
    "P": "PRP PRF TO0 APPR APPRART KOUI",  # preposition, and the "to" of an infinitive
    "C": "CJC KON",  # conjunction: "and", "but"
    "S": "CJS CJT KOUS",  # subordinator: "if", "that"
    "R": "DTQ PNQ AVQ PRELS PRELAT PWS PWAV PWAT",  # relative pronoun or question word
    "I": "PTKVZ",  # infinitive, participle, or the particle that a German verb leaves at the end of its clause
}
_PARTS = {name: part for part, names in _TAGS.items() for name in names.split()}
_OWN_CLASSES = {",": ",", ";": ";", "an": "D", "as": "P"}
"""These are like no other word: "an" is no "a", and "as a result" begins no clause."""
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
_CONTRACTED = re.compile(r"(?<=.)n't$|^\w+(?='(?:s|re|ve|ll|d|m)$)")
"""The tagger knows no "don't" or "we're". Without this part of them, their verb is left."""


def language_of(words: Sequence[str]) -> Language | None:
    """The language of some lower-case words, or None if they show neither English nor German."""
    hits = {language: sum(map(little.__contains__, words)) for language, little in _LITTLE_WORDS.items()}
    best = max(hits, key=hits.__getitem__)
    return best if hits[best] > _LEAST_LITTLE_SHARE * len(words) else None


def tag(spellings: Sequence[str], language: Language) -> list[Tag]:
    """Viterbi's algorithm over the tagger's trigram of tags. Its own `tag_sent` takes five times as long."""
    tagger = _tagger(language)
    paths: list[tuple[float, tuple[int, ...]]] = [(0, (_NOTHING, _START))]
    for choices in [_possible_tags(word, language) for word in spellings] + [[(_END, 0)]]:
        longer = sorted(
            (score + tagger.LP_trans_word[tags[-2:]][tag] + likelihood, (*tags, tag))
            for score, tags in paths
            for tag, likelihood in choices
        )
        paths = list({path[1][-2:]: path for path in longer if path[0] > longer[-1][0] - _BEAM}.values())
    return [_tag(word.lower(), tagger.int2tag[tag]) for word, tag in zip(spellings, max(paths)[1][2:-1], strict=True)]


@lru_cache(1 << 15)
def _possible_tags(word: str, language: Language) -> list[tuple[int, float]]:
    """Each with log P(word | tag).

    The tagger is slow at new words. So a gap, an acronym such as "LED", and a new word with a capital are simply nouns.
    """
    tagger = _tagger(language)
    if not word or word[1:2].isupper() or (word[0].isupper() and word.lower() not in tagger.cache):
        return [(tagger.tag2int["NN" if language is Language.GERMAN else "NN2" if word[-1:] == "s" else "NN1"], 0)]
    joint = tagger.tag_word(_CONTRACTED.sub("", word))
    tags = [(tagger.tag2int[name], float(log_p)) for name, log_p in joint if log_p > joint[0][1] - _BEAM]
    known = [(tag, log_p - tagger.LP_wtag[tag]) for tag, log_p in tags if tag in tagger.LP_wtag]
    return known or _possible_tags("", language)


@lru_cache(1 << 15)
def _tag(word: str, name: str) -> Tag:
    if word in _OWN_CLASSES:
        return Tag(word, _OWN_CLASSES[word], word)
    if not name.startswith("V"):
        return Tag(word, _PARTS.get(name, "X"), name)
    if name.endswith(")"):  # German: VV(FIN), VA(INF) and so on; a finite verb shows its number in its last letter
        return Tag(word, "V", name, word[-1]) if name.endswith(("(FIN)", "(IMP)")) else Tag(word, "I", name, name[2:])
    if name[-1] in "BDZ0":  # English: VVZ, VBD and so on; the forms of "be" each take another subject
        return Tag(word, "V", name, word if name.startswith("VB") else name[-1])
    return Tag(word, "I", name, name[-1])


@cache
def _tagger(language: Language) -> Any:
    from HanTa.HanoverTagger import HanoverTagger  # slow to import

    # By its whole path: the tagger would rather unpickle a file of that name in the working directory.
    return HanoverTagger(str(files("HanTa") / f"morphmodel_{language.value}.pgz"))


_CLAUSE = {
    # An English clause has its subject before its verb. It may also begin after ";", ", but" or "if", though not in
    # "the things that we like", which lacks an object.
    Language.ENGLISH: regex.compile(r"(?:^|(?<=;|,C|(?<!N)S)(?=[DANO]))[^VSR;]*?[NO][^VSR;]*V[^VSR;.]*"),
    Language.GERMAN: regex.compile(r"^[^VSR;]+V[^VSR;.]*"),
}
_ENDS = {
    # A clause ends at a stop, unless a word dangles there. It may also be cut short after a noun, but a German one
    # not while a verb is still to come.
    Language.ENGLISH: regex.compile(r"(?<![PDI,])[.;]|(?<=N)(?:$|[SRPC,])"),
    Language.GERMAN: regex.compile(r"(?<![PD,])[.;]|(?<=N)(?:$|[SRPC,](?!.*I))"),
}
_BELONG_TO_A_NOUN = ("of", "to", "than", "that")
"""A clause is not cut short before these: "a lot of", "a way to"."""
_CUT = regex.compile(
    r"""(?<=^[^V]*,) [DANO]                                 # "In this case, | we"
      | (?<=[NO]) V                                         # "the diode | blocks"
      | (?<=V.*) (?: (?<=[VIP]) [DANOPI] | (?<=D) [AN] )    # "is | a", "is a | diode"
    """,
    regex.VERBOSE,
)


def clauses(tags: Sequence[Tag], has_stop: bool, language: Language) -> Iterator[tuple[int, int]]:
    """The start and the end of each part of a sentence that could be a sentence by itself.

    "If we read books at home, ..." holds "we read books" and "we read books at home".
    """
    parts = "".join(tag.part for tag in tags) + "." * has_stop
    for found in _CLAUSE[language].finditer(parts, overlapped=True):
        for end in range(parts.index("V", found.start()) + 1, found.end() + 1):
            if _ENDS[language].match(parts, end) and (end == len(tags) or tags[end].word not in _BELONG_TO_A_NOUN):
                yield found.start(), end


def expectation(tags: Sequence[Tag], cut: int, language: Language) -> Hashable:
    """Two clauses can swap their endings at cuts with the same expectation. None where no cut is safe."""
    parts = "".join(tag.part for tag in tags)
    if not _CUT.match(parts, cut):
        return None
    verb, last, following = parts.index("V"), tags[cut - 1], tags[cut]
    # "A" is not "an", and each verb and preposition takes its own objects. Only nouns are alike, and so are
    # "can", "must" and the "to" of an infinitive, whose tags these are.
    word = "" if last.part == "N" or last.name in ("VM0", "TO0") else last.word
    to_come = tags[verb].form if verb >= cut else following.part != "I" and _group_end(tags[cut:])
    expected = word, following.part, following.form, verb < cut, to_come
    if language is Language.ENGLISH:
        return expected
    # German puts a clause's other verbs last, and any of its groups first. So a cut must also agree in its finite
    # verb, in the verbs still to come, and in how many groups without a preposition it has had.
    verbs = tuple(tag.form or tag.word for tag in tags[cut:] if tag.part == "I")
    groups = sum(group[0] != "P" for group in regex.findall("[PN][^VI]*|O", parts[:cut]))
    return expected, verb < cut and tags[verb].word, verbs, groups


def _group_end(ending: Sequence[Tag]) -> str:
    """What ends the first group of words: "makes the | task easier" needs more than a noun."""
    for earlier, tag in pairwise(ending):
        if tag.part in "IPC," and tag.word != "of":
            return tag.form or tag.word
        if earlier.part in "NO" and tag.part not in "NP":
            return tag.part
    return ""
