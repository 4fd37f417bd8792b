"""Seeded models that no fit would make, and sessions that no person would type."""

import random
from itertools import pairwise

from flashgram.image.asking_words import asking_words, pack_asking_words
from flashgram.image.layout import (
    END_ROLE,
    FIRST_LANGUAGE,
    FIRST_WORD_CLASS,
    PHRASE_TOKENS,
    SECOND_LANGUAGE,
    UNKNOWN_CONTEXTS,
    UNKNOWN_WORD,
    Contents,
    Context,
    Level,
    Section,
    WordClass,
)
from flashgram.image.phrases import Joint, Phrases, pack_phrases
from flashgram.text.prose import Role, role_of
from flashgram.text.tokenizer import Splitting, fold, split_prose

ALPHABETS = ["etaoinsETA", "aäößüÄÖ", "коткаКТ", "αβςΣσ", "aạệẠ", "01x"]
OTHERS = [*".,!?;:()\"'-/%$—。，猫家😀", "don't", "3.14", "1,000", "e-mail", "นั่", "नमस्ते", "w" * 25, "Ww" * 9]
OTHERS += ["w" * 30 + "Ww", "w" * 29 + "W", "достопримечательности", "12:30", "C++", "students'", "e.g."]
OTHERS += ["z.B.", "and/or", "col·lecció", "50%", "👍🏽", "🇩🇪", "👩‍🌾", "❤️", "ışık", "İzmir", "+", "&"]


def shares(rng, total, parts):
    edges = [0, *sorted(rng.sample(range(1, total), parts - 1)), total]
    return [end - start for start, end in pairwise(edges)]


def random_table(rng, entries, most):
    chosen = rng.sample(entries, rng.randint(1, min(len(entries), rng.choice([1, 3, most]))))
    total = rng.choice([len(chosen), 255, rng.randint(len(chosen), 255)])
    return list(zip(chosen, shares(rng, total, len(chosen)), strict=True))


def random_class(rng, role, spellings):
    bands = rng.randint(1, min(6, len(spellings)))
    pairs = zip(shares(rng, len(spellings), bands), shares(rng, 256, bands), strict=True)
    return WordClass(role, spellings, sorted(pairs, key=lambda band: -band[1] / band[0]))


def random_phrases(rng, ids):
    words = rng.choices(ids, k=rng.choice([5, 300]))

    def table():
        weights = shares(rng, 256, rng.choice([1, 2, 20]))
        return [(tuple(rng.choices(words, k=rng.randint(1, PHRASE_TOKENS))), weight) for weight in weights]

    weights = shares(rng, rng.choice([40_000, 65_535]), rng.choice([1, 12]))[: rng.choice([0, 99, 99, 99])]
    topics, classes = rng.choices(ids, k=rng.choice([0, 40])), bytes(rng.choices(range(20), k=UNKNOWN_CONTEXTS))
    return Phrases([Joint(weight, table(), table()) for weight in weights], topics, classes)


def random_contents(seed, words=None, contexts=None):
    rng = random.Random(seed)
    splitting = rng.choice([Splitting.PROSE, Splitting.PROSE, Splitting.TOKENIZED])
    words = words or rng.choice([1, 12, 150, 700])
    made_up = ["".join(rng.choices(rng.choice(ALPHABETS), k=rng.randint(1, 7))) for _ in range(words)]
    spellings = made_up + rng.sample(OTHERS, rng.randint(0, len(OTHERS)))
    if splitting is Splitting.PROSE:
        spellings = {fold(word): word for word in spellings if split_prose(word) == [word]}.values()
    by_role = {}
    for word in dict.fromkeys(spellings):
        by_role.setdefault(role_of(word, splitting), []).append(word)
    classes = [WordClass(END_ROLE, [""], [(1, 256)]), WordClass(Role.MUTED, [""], [(1, 256)])]
    for role, members in by_role.items():
        while members:
            size = rng.choice([1, 8, 9, 40, 255] if words < 1000 else [60, 255])
            language = rng.choice([0, 0, 0, FIRST_LANGUAGE, SECOND_LANGUAGE])
            classes.append(random_class(rng, role | language, members[:size]))
            members = members[size:]
    numbers = list(range(len(classes)))
    ids = [c << 8 | rank for c, word_class in enumerate(classes) for rank in range(len(word_class.spellings))]
    heads = [c << 8 for c in numbers]
    contexts = contexts or rng.choice([0, 10, 200])

    def word():
        return rng.choice(rng.choice([ids, ids, heads, heads, range(UNKNOWN_WORD, UNKNOWN_WORD + UNKNOWN_CONTEXTS)]))

    def table(level):
        return random_table(rng, rng.choice([ids, heads]) if level.lists_words else numbers, level.most_entries)

    tables = {level: {level.key(Context(word(), word())): table(level) for _ in range(contexts)} for level in Level}
    tables[Level.ROOT] = {(0, 0): table(Level.ROOT)} if rng.random() < 0.8 else {}
    phrases = pack_phrases(random_phrases(rng, [word for word in ids if word >> 8 >= FIRST_WORD_CLASS]), len(classes))
    asking = pack_asking_words(asking_words({"der": 1}))
    sections = rng.choice([{}, {Section.PHRASES: phrases}, {Section.PHRASES: phrases, Section.ASKING_WORDS: asking}])
    return Contents(
        3, splitting, rng.randrange(1000), classes, tables, needs_stop=rng.random() < 0.5, sections=sections
    )


KEYS = [b"", b"\x03", b"\x1b", b"\x1b[", b"\x1b[Da", b"\x1b[3~ a", b"\x1b\x1b[1;5C", b"\x1ba["]


def random_text(rng, known):
    text = ""
    for _ in range(rng.choice([0, 1, 2, 3, 5, 40])):
        word = rng.choice(rng.choice([known, known, known, OTHERS, ["zzz", "z" * 60, "ü" * 30, "it’s"]]))
        text += rng.choice([word, word, word.upper(), word.title()]) + rng.choice(
            [" ", " ", " ", "", "\t", " " * 9, "\u00a0"]
        )
    return text[: len(text) - rng.choice([0, 0, 1, 2, 3])]


def random_session(seed, known, lines=60):
    """What is typed at the console, valid or not."""
    rng = random.Random(seed)

    def line():
        return rng.choice(
            [
                *[lambda: random_text(rng, known).encode()] * 6,
                lambda: b"/next " + random_text(rng, known).encode(),
                lambda: b"/suggest " + random_text(rng, known).encode(),
                lambda: b"/suggest " + (random_text(rng, known) + " " + rng.choice(known)[:2]).encode(),
                lambda: b"/seed %d" % rng.choice([0, 2**32 - 1, 2**32, 10**12, rng.randrange(2**32)]),
                lambda: b"/temp " + rng.choice(b"0 1 1 1 .5 0,8 1.25 2. 10 10.01 0.001 -1 . 1.2.3 x".split()),
                lambda: b"/topk %d" % rng.choice([0, 0, 0, 1, 2, 8, 9, 256]),
                lambda: b"/length %d" % rng.choice([0, 1, 5, 60, 60, 255, 256, 65537]),
                lambda: rng.choice(
                    [b"/info", b"/HELP", b"/", b"/seed", b"/seed 1 2", b"/seed  7 ", b"/sum 30", b"/nextx"]
                ),
                lambda: random_text(rng, known).encode() + b"\x08\x7f" * rng.randrange(3) + rng.choice(KEYS),
                lambda: rng.randbytes(rng.randrange(30)),
            ]
        )()

    return b"".join(line() + rng.choice([b"\n", b"\r", b"\r\n"]) for _ in range(lines))
