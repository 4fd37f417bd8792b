"""The words that questions are made with, such as "what", "is" and "a". What is left of a question is its topic.

An image holds those of its text's languages, in three bytes each: a hash of the word, and its roles.
"""

import struct
from collections import defaultdict
from collections.abc import Iterable, Mapping
from enum import IntFlag
from functools import reduce
from typing import NamedTuple

ENTRY = struct.Struct("<HB")
_LEAST_SHARE = 0.02
"""A text is partly in a language if so many of its words show that language."""


class Asking(IntFlag):
    """A word's roles. One without any of the first three is a keyword."""

    OPENER = 1  # a line that begins with it asks for something: "what", "explain"
    GRAMMAR = 2  # it may be missing from a question, even if the topic's name has it: "the", "of"
    VAGUE = 4  # it says nothing of the topic, unless the topic's name has it: "mean", "work"
    ENDING = 8  # two words that differ only in these are one: the "y" and "ies" of "policy" and "policies"


OPTIONAL = Asking.OPENER | Asking.GRAMMAR
NO_KEYWORD = OPTIONAL | Asking.VAGUE


class _Language(NamedTuple):
    letters: str
    """Letters that give it away."""
    openers: str
    grammar: str
    vague: str
    endings: str


_ENGLISH = _Language(
    "",
    "what what's whats who who's how why which tell explain define describe is are does can please",
    "a an the of in on to for and or with at by about as was were be do did it its this that i me my we you your "
    "there where when should would could some",
    "mean means meant meaning definition work works use used useful know say give show talk need want like i'd exactly "
    "purpose point idea term concept stand good important matter make makes have has happen happens problem solve "
    "help role main behind between difference",
    "s es y ies 's ' ing",
)
_OTHERS = (
    _Language(
        "äöüß",
        "was wer wie warum wieso wozu wofür welche welcher welches erkläre erklär definiere beschreibe bitte",
        "der die das den dem des ein eine einen einem einer eines ist sind wird werden und oder von vom zu zum zur im "
        "mit für über unter bei man ich mir du es sich wo wann kann",
        "bedeutet heißt funktioniert funktionieren macht versteht dient braucht sag erzähl etwas besagt lautet",
        "e en em er es n nen s",
    ),
    _Language(
        "аеиоуыяё",
        "что кто как почему зачем какой какая какие какое расскажи объясни опиши пожалуйста",
        "это такое такой такая такие о об про в на для и или с из у по мне я чего где когда",
        "значит означает работает работают делает нужен нужна нужно нужны",
        "а е и й о у ы ь ю я м х ми ам ах ая ев ей ем ие ий ия ов ое ой ом ые ый ям ях ами ого ями",
    ),
    _Language(
        "èêàç",
        "qu'est que quel quelle quels qui comment pourquoi c'est explique parle",
        "ce qu'un qu'une quoi le la les un une de du des est sont et dans pour moi",
        "signifie fonctionne veut dire sert",
        "s x",
    ),
    _Language(
        "ñ¿¡",
        "qué que quién cómo como cuál explica explícame dime háblame",
        "el la los las un una de del es son y en por para sobre",
        "significa funciona sirve",
        "s es",
    ),
    _Language("ìò", "cos'è cosa che chi come perché spiega", "il lo la gli le un una di è sono e", "", "a e i o"),
    _Language("ãõ", "que quem como explique", "o a os as um uma de do da é são e", "significa funciona", "s es"),
    _Language("", "wat wie hoe waarom", "de het een van zijn en", "betekent werkt", "en s"),
    _Language("ąęłż", "co czym kto jak dlaczego", "to jest są w z o i", "znaczy działa", "a e i o y"),
    _Language("的是のは", "", "什 么 是 的 吗 何 と は の で す か", "", ""),
)


def asking_words(counts: Mapping[str, int]) -> dict[str, Asking]:
    """Those of English, and of each other language that a text shows. `counts` are of its words, in lower case."""

    def share(words: Iterable[str]) -> float:
        return sum(counts.get(word, 0) for word in words) / total

    total, english = sum(counts.values()) or 1, set(_ENGLISH.grammar.split())
    by_grammar = {language: share(set(language.grammar.split()) - english) for language in _OTHERS}
    least = max(_LEAST_SHARE, max(by_grammar.values()) / 3)  # related languages share a few words
    foreign = [word for word in counts if not word.isascii()]
    shown = [
        language
        for language in _OTHERS
        if by_grammar[language] >= least or share(w for w in foreign if set(w) & set(language.letters)) >= _LEAST_SHARE
    ]
    words = defaultdict[str, Asking](lambda: Asking(0))
    for _, *lists in (_ENGLISH, *shown):
        for role, listed in zip(Asking, lists, strict=True):
            for word in listed.split():
                words[word] |= role
    return dict(words)


def hash_of(word: bytes) -> int:
    return reduce(lambda before, byte: (31 * before + byte) & 0xFFFF, word, 0)


def pack_asking_words(words: Mapping[str, Asking]) -> bytes:
    """In the order of the hashes, for a binary search. Two words with one hash share an entry."""
    by_hash = defaultdict[int, int](int)
    for word, roles in words.items():
        by_hash[hash_of(word.encode())] |= roles
    return b"".join(ENTRY.pack(*entry) for entry in sorted(by_hash.items()))
