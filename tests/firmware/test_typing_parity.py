"""The input method in C against the Python reference, under the sanitizers."""

import random
import re
import zlib
from dataclasses import replace

import pytest

from flashgram.image.writer import pack
from flashgram.reference.consoles import TypingConsole
from flashgram.reference.reader import Reader
from flashgram.reference.typing import saving
from flashgram.reference.typing.matching import key_table, plain_word
from flashgram.reference.typing.suggestions import Keyboard
from random_models import random_contents, random_session, random_text
from sketches import image_of
from small_models import chain_model

LAYOUTS = ["", "1etä 2aoiкт 3nsб' 4ΑΒΣw0", "#abcdefghijklm *nopqrstuvwxyz'-a"]
NEW_WORDS = [
    "Zoë",
    "zoë",
    "Zoe",
    "ČECH",
    "Čech",
    "DL1ABC",
    "it’s",
    "Таня",
    "таня",
    "a.b",
    "late.see",
    "x" * 46,
    "y" * 47,
    "z" * 259,
]


class Mirror:
    """Answers as c/keyboard.c does."""

    def __init__(self, image, memory, storage):
        self.keyboard, self.layout = Keyboard(Reader(image), memory), ""
        self.storage = bytearray(b"\xff" * storage)

    def answer(self, line):
        keyboard, memory = self.keyboard, self.keyboard.memory
        text, keys, count = (line[1:].split(b"\t") + [b""] * 2)[:3]
        match line[:1]:
            case b"c":
                return listed(keyboard.complete(text, int(count)))
            case b"k" | b"w":
                return listed(keyboard.keypad(text, keys, int(count), self.layout, whole=line[:1] == b"w"))
            case b"n":
                return listed(keyboard.next_letters(text))
            case b"L":
                return b"%d" % saving.load(memory, self.storage)
            case b"S":
                before = bytes(self.storage)
                saving.save(memory, self.storage)
                return b"1 %s %s" % (b"0" if before == self.storage else b"some", self.storage.hex().encode())
            case b"E":
                self.storage[:] = bytes.fromhex(text.decode())
            case b"l":
                memory.learn(text)
            case b"f":
                memory.forget(text)
            case b"F":
                memory.entries = ()
            case b"y":
                self.layout = text.decode()
        return b""


def listed(suggestions):
    return b"".join(b"%s %d\t" % suggestion for suggestion in suggestions)


def answers(native, image, calls, memory=1024, storage=512):
    return native("keyboard", image, memory, storage, typed=b"\n".join([*calls, b""])).split(b"\n")[:-1]


def assert_agree(native, image, calls, memory=1024, storage=512):
    mirror, actual = Mirror(image, memory, storage), answers(native, image, calls, memory, storage)
    actual = [re.sub(rb"^1 [1-9]\d* (?=\w+$)", b"1 some ", answer) for answer in actual]  # the writes of a save
    assert list(zip(calls, actual, strict=True)) == [(call, mirror.answer(call)) for call in calls]
    return actual


def random_calls(rng, image, layouts=LAYOUTS, saves=True, rounds=150):
    mirror = Mirror(image, 0, 128)
    known, letters = list(mirror.keyboard.reader.names.values()), mirror.keyboard.reader.letters
    favourites = [*rng.choices(known, k=30), *NEW_WORDS]

    def text():
        if rng.random() < 0.05:
            return bytes(rng.choices(b"a \x80\xa4\xc3\xd0\xe2\xf0\xff'", k=rng.randrange(12)))
        return random_text(rng, rng.choice([known, favourites, favourites])).replace("\t", " ").encode()

    def begun():
        word = rng.choice(favourites)
        return rng.choice([word, word, word.replace("ä", "a").replace("'", ""), word.upper()])[
            : rng.randrange(7)
        ].encode()

    def mistyped():
        word = rng.choice(favourites)[: rng.randrange(3, 9)]
        at, letter = rng.randrange(len(word)), rng.choice("".join(favourites))
        start, rest = word[:at], word[at:]
        return (start + rng.choice([rest[1::-1] + rest[2:], letter + rest[1:], rest[1:], letter + rest])).encode()

    for _ in range(rounds):
        count = rng.choice([0, 1, 3, 3, 3, 8, 40])
        keys = plain_word(letters, begun()).plain.translate(key_table(letters, mirror.layout)).replace(b"\0", b"")
        call = rng.choice(
            [
                *[b"l" + text(), b"c%s %s\t\t%d" % (text(), begun(), count), b"k%s\t%s\t%d" % (text(), keys, count)]
                * 5,
                *[b"w%s\t%s\t%d" % (text(), keys, count), b"c%s\t\t%d" % (text(), count)] * 2,
                *[b"c%s %s\t\t%d" % (text(), mistyped(), count), b"n%s %s" % (text(), begun()), b"n" + text()] * 3,
                b"y" + rng.choice(layouts).encode(),
                rng.choice([b"f" + rng.choice(favourites).encode()] * 5 + [b"F"]),
                *([b"S", rng.choice([b"S", b"L"])] if saves else []),
            ]
        )
        if call.startswith(b"y"):
            mirror.answer(call)
        yield call


@pytest.mark.parametrize("seed", range(20))
def test_random_models_and_calls(native, seed):
    rng = random.Random(seed)
    image = image_of(6000) if seed < 3 else pack(random_contents(seed))
    memory, storage = rng.choice([0, 128, 129, 300, 1024, 65_535]), rng.choice([128, 201, 1024])
    assert_agree(native, image, list(random_calls(rng, image, saves=memory > 0)), memory, storage)


def test_skimming_misses_no_typo(native):
    """Words of few letters lie close together, so that every kind of typo occurs in every place."""
    rng = random.Random(1)
    words = {"".join(rng.choices("abcdeF", k=rng.randint(2, 6))) for _ in range(60)}
    image = chain_model({None: dict.fromkeys(sorted(words), 2)}).image
    calls = [b"c%s\t\t40" % bytes(rng.choices(b"abcdef", k=rng.randint(3, 5))) for _ in range(1500)]
    assert sum(map(bool, assert_agree(native, image, calls))) > 500


@pytest.mark.parametrize("seed", range(8))
def test_any_bytes_as_the_keypad_table(native, seed):
    rng = random.Random(seed)
    rows = (
        bytes([rng.choice(b"\xc3\xd0\xce"), 0, rng.randrange(128, 192), rng.randrange(50)]) + rng.randbytes(30)
        for _ in range(6)
    )
    image = pack(
        replace(random_contents(seed, words=150), alphabet=[b"", b"", b"".join(rows)[: rng.randrange(1, 200)]])
    )
    assert_agree(native, image, list(random_calls(rng, image, layouts=[""], rounds=80)))


@pytest.mark.parametrize("seed", range(8))
def test_the_console(native, seed):
    image, rng = pack(random_contents(seed)), random.Random(seed)
    console = TypingConsole(image)
    known = list(console.kernel.reader.names.values())
    lines = [line for _ in range(4) for line in console.trial_lines(rng, lambda: random_text(rng, known))]
    lines += ["/keypad", "/keypad hello", "/learn", "/forget it", "/learn " + "x" * 88, "/learn " + "x" * 89, "/help"]
    lines += ["/learn " + "x" * 90 + "\b"]
    session = "".join(f"{line}\n" for line in lines).encode() + random_session(seed, known, 30)
    replies = native("typing_console", image, typed=session)
    assert replies.split(b"\r\n> ") == (console.start() + console.feed(session)).split(b"\r\n> ")


def test_the_console_learns_nothing_of_a_line_that_lost_its_middle(native):
    session = b"/learn Quito%s Quebec\b\n/suggest Qu\n/learn see\tQatar\n/suggest Qa\n" % (b" and so on" * 9)
    replies = native("typing_console", image_of(6000), typed=session).split(b"> ")[1:5]
    assert replies[:3] == [b"error: too long\r\n", b"", b"ok\r\n"]
    assert replies[3].startswith(b"Qatar ")


def words_in(answer):
    return [pair.split()[0] for pair in answer.split(b"\t")[:-1]]


LONG_WORD = b"Q" * 40  # with it, the second save has to move


@pytest.mark.parametrize(
    ("change", "after"),
    [
        *((b"l" + word, sorted([word, b"Quebec", b"Quito"])) for word in (b"Qatar", LONG_WORD)),
        *((b"fQuito", [b"Quebec"]), (b"F", [])),
    ],
)
def test_a_save_that_is_cut_short_at_any_byte_keeps_one_of_the_two_and_the_next_completes_it(native, change, after):
    image, ask = image_of(6000), b"cQ\t\t5"
    *_, saved = answers(native, image, [b"lQuito", b"S", b"lQuebec", b"S"], storage=256)
    restore = [b"E" + saved.split()[2], b"L", change]
    writes = int(answers(native, image, [*restore, b"S"], storage=256)[-1].split()[1])
    afterwards = [b"F", b"L", ask, b"S", b"F", b"S"]
    calls = [call for power in range(writes + 1) for call in (*restore, b"S%d" % power, *afterwards)]
    replies = answers(native, image, calls, storage=256)
    found = [sorted(words_in(answer)) for answer in replies[6::10]]
    done = found.index(after)
    assert done > 4
    assert found == [[b"Quebec", b"Quito"]] * done + [after] * (writes + 1 - done)
    assert {b"Quito".hex().encode() in storage for storage in replies[7::10][done:]} == {b"Quito" in after}
    assert not any(re.search(b"Qu|QQ|it|ec", bytes.fromhex(reply.split()[2].decode())) for reply in replies[9::10])


def test_saving_again_writes_nothing_and_serial_numbers_wrap(native):
    calls = [call for n in range(300) for call in (b"F", b"lQ%d" % n, b"S", b"S", b"F", b"L", b"cQ\t\t5")]
    found = assert_agree(native, image_of(6000), calls, storage=128)
    assert {answer.split()[1] for answer in found[3::7]} == {b"0"}
    assert [words_in(answer) for answer in found[6::7]] == [[b"Q%d" % n] for n in range(300)]


def test_damaged_saves_and_sealed_nonsense(native):
    image, rng = image_of(6000), random.Random(1)
    sound = bytes.fromhex(answers(native, image, [b"lQuito ba Zo\xc3\xab", b"S"], storage=128)[-1].split()[2].decode())
    size = len(sound[:64].rstrip(b"\xff"))
    sound = sound[:size].ljust(128, b"\xff")
    flipped = [sound[:at] + bytes([sound[at] ^ 1 << at % 8]) + sound[at + 1 :] for at in range(size)]

    def nonsense():
        letters = bytes(rng.choices(b"\0\0\1\2\x10 aab.-\xc3\xa0\xc2", k=rng.randrange(9))) + b"a" * rng.choice(
            [1, 46, 47]
        )
        data = b"fg\1\0\1\0" + letters[:52] + b"\0\0"
        return (data + zlib.crc32(data).to_bytes(4, "little")).ljust(128, b"\0")

    storages = [*flipped, *(nonsense() for _ in range(200))]
    calls = [call for storage in storages for call in (b"E" + storage.hex().encode(), b"L", b"c\t\t40")]
    found = assert_agree(native, image, calls, storage=128)
    assert set(found[1::3][:size]) == {b"0"}
    assert set(found[1::3][size:]) == {b"0", b"1"}
