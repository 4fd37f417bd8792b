"""The C coder under the sanitizers, against Python. FLASHGRAM_FUZZ=100 runs a hundred times as many seeds."""

import os
import random
import re
from dataclasses import replace

import pytest

from flashgram.image.layout import Section
from flashgram.image.writer import pack
from flashgram.reference.consoles import MessagesConsole
from flashgram.reference.messages.coder import HEADER_BYTES, MOST_WEIGHT_BYTES, VERSION
from flashgram.reference.messages.packing import Packer
from flashgram.reference.reader import Reader
from flashgram.reporting import FlashgramError
from flashgram.runtime.model import FAILURES
from random_models import random_contents, random_session, random_text
from traffic import GOLDEN_PACKETS, STORED_IMAGE, awkward_messages, flipped, mistyped

DONE, NO_ROOM, BAD_PACKET, NO_LETTER_TABLES, OTHER_MODEL, NO_CHECK = range(6)
BARE, CHECKED = 0, 2
ROUNDS = int(os.environ.get("FLASHGRAM_FUZZ", "1"))


@pytest.fixture
def in_c(native):
    def run(image, calls):
        lines = "".join(f"{command} {room} {check} x{data.hex()}\n" for command, data, room, check in calls)
        answers = map(bytes.split, native("packing", image, typed=lines.encode()).splitlines())
        return [(int(result), bytes.fromhex(data[1:].decode())) for result, data in answers]

    return run


def hold_to_python(in_c, image, messages, rng):
    """Both directions, in buffers that just fit and that just do not; then packets that nobody packed."""
    packer, expected = Packer(Reader(image)), {}
    for message in messages:
        check = rng.choice([BARE, CHECKED])
        packet = packer.pack(message, bare=not check)
        assert len(packet) <= len(message) + 1 + check
        for command, given, result in (("pack", message, packet), ("unpack", packet, message)):
            expected[command, given, len(result), check] = DONE, result
            if result:
                expected[command, given, rng.choice([len(result) - 1, rng.randrange(len(result))]), check] = (
                    NO_ROOM,
                    b"",
                )
        for stray in (
            packet[: rng.randint(0, len(packet))],
            rng.choice([b"", b"\0\0"]) + rng.randbytes(rng.randrange(9)),
        ):
            try:
                expected["unpack", stray, 60, BARE] = DONE, packer.unpack(stray, bare=True, room=60)
            except FlashgramError:
                expected["unpack", stray, 60, BARE] = NO_ROOM, b""
    assert dict(zip(expected, in_c(image, expected), strict=True)) == expected


@pytest.mark.parametrize("seed", range(ROUNDS))
def test_c_and_python_agree_on_a_fitted_model(in_c, seed):
    hold_to_python(in_c, STORED_IMAGE, awkward_messages(80, seed), random.Random(seed))


@pytest.mark.parametrize("seed", range(6 * ROUNDS))
def test_c_and_python_agree_on_any_tables(in_c, seed):
    rng, contents = random.Random(seed), random_contents(seed)
    terms = bytes(
        byte & rng.choice([255, 15, 3]) if at % 3 == 2 else byte for at, byte in enumerate(rng.randbytes(108))
    )
    tables = bytes([VERSION]) + terms + rng.randbytes(rng.choice([1, 2, 500, MOST_WEIGHT_BYTES]))
    if seed % 2:  # with learned weights, packets are seldom the message as it is
        tables = Reader(STORED_IMAGE).contents.letter_tables
    known = [word for word_class in contents.classes[2:] for word in word_class.spellings]
    messages = [random_text(rng, known).encode()[:100] for _ in range(20)] + awkward_messages(5, seed)[-10:]
    hold_to_python(in_c, pack(replace(contents, letter_tables=tables)), messages, rng)


@pytest.mark.parametrize("seed", range(ROUNDS))
def test_many_messages_come_back_and_random_packets_are_refused(in_c, seed):
    """Without Python's coder, which is a hundred times slower."""
    rng, messages = random.Random(seed), awkward_messages(1500, seed)
    packed = in_c(STORED_IMAGE, [("pack", message, len(message) + 3, CHECKED) for message in messages])
    calls = [("unpack", packet, len(message), CHECKED) for (_, packet), message in zip(packed, messages, strict=True)]
    assert in_c(STORED_IMAGE, calls) == [(DONE, message) for message in messages]
    strays = [("unpack", rng.randbytes(rng.randrange(30)), rng.randrange(200), CHECKED) for _ in range(1500)]
    assert sum(result == DONE for result, _ in in_c(STORED_IMAGE, strays)) <= 1  # one in 65,536 passes the check


@pytest.mark.parametrize(
    "tables",
    [b"", b"\1", b"\1" * HEADER_BYTES, b"\0" * 500, b"\2" * 500, b"\1" * (HEADER_BYTES + MOST_WEIGHT_BYTES + 1)],
    ids=len,
)
def test_unusable_letter_tables_are_refused(in_c, tables):
    image = pack(replace(random_contents(1, words=12), letter_tables=tables))
    assert in_c(image, [("pack", b"hi", 9, BARE), ("unpack", b"hi", 9, BARE)]) == [(NO_LETTER_TABLES, b"")] * 2
    with pytest.raises(FlashgramError, match="letter tables"):
        Packer(Reader(image))


def labelled(label):
    return pack(replace(Reader(STORED_IMAGE).contents, sections={Section.LABEL: bytes([label])}))


@pytest.mark.parametrize("seed", range(ROUNDS))
def test_c_and_python_agree_on_the_framed_and_the_printable_form(in_c, seed):
    """Random bytes are packed as they are, so they give COBS its long runs and its zeros."""
    rng, image = random.Random(seed), labelled(9)
    packer, expected = Packer(Reader(image)), {}
    runs = [bytes(rng.choices(range(128, 256), k=size)) for size in (251, 252, 253, 254, 507)]
    for message in [*awkward_messages(30, seed), *runs, runs[2] + b"\0", runs[2] + b"\1", b"\xfe\0\0\xfd\0"]:
        check = rng.choice([BARE, CHECKED])
        framed, text = packer.pack_framed(message, not check), packer.pack_printable(message, not check).encode()
        room = (len(message) + 3) * 4 // 3 + 4  # FG_FORM_ROOM
        for command, form in (("framed", framed), ("text", text)):
            assert 0 not in form
            expected[command, message, rng.choice([room, len(form) + 2]), check] = DONE, form
            expected[command, message, rng.choice([len(form) - 1, rng.randrange(len(form))]), check] = NO_ROOM, b""
            padded = form + rng.choice([b"", b"\0", bytes(15), b"\0more"])
            assert packer.receive(padded, bare=True) == message
            expected["receive", padded, len(message), check] = DONE, message
    assert dict(zip(expected, in_c(image, expected), strict=True)) == expected


def test_c_and_python_agree_on_whatever_is_received(in_c):
    rng, packer = random.Random(1), Packer(Reader(STORED_IMAGE))
    starts = [b"", b"\x80", b"\xa0", b"\xa3", b"\xc0", b"\xe0", b"~", b" ~z0", b"~q0", b"~q1", b"~qw", b"~Q0"]
    strays = [
        rng.choice(starts) + bytes(rng.choices(b"\0\1\2aAZ9-_ =\n\x90\xff", k=rng.randrange(6))) for _ in range(500)
    ]
    strays += [*flipped(packer.pack_framed(b"ok")), *mistyped(packer.pack_printable(b"ok"), rng)]
    calls = [("receive", stray, 40, rng.choice([BARE, CHECKED])) for stray in strays]
    answers = in_c(STORED_IMAGE, calls)
    assert {result for result, _ in answers} >= {DONE, BAD_PACKET, OTHER_MODEL, NO_CHECK}
    for (_, stray, room, check), (result, message) in zip(calls, answers, strict=True):
        if result == DONE:
            assert packer.receive(stray, not check, room) == message
        else:
            with pytest.raises(FlashgramError, match=re.escape(FAILURES.get(result, "This was packed with"))):
                packer.receive(stray, not check, room)


def test_golden_packets_unpack(in_c):
    calls = [("unpack", packet, 999, CHECKED) for packet in GOLDEN_PACKETS]
    assert in_c(STORED_IMAGE, calls) == [(DONE, message) for message in GOLDEN_PACKETS.values()]


def test_a_damaged_packet_is_refused(in_c):
    image = STORED_IMAGE
    packet = Packer(Reader(image)).pack(b"hello all, we are at the lake")
    damaged = [*flipped(packet), *(packet[:size] for size in range(len(packet))), packet + b"\0"]
    assert set(in_c(image, [("unpack", data, 999, CHECKED) for data in damaged])) == {(BAD_PACKET, b"")}


@pytest.mark.parametrize("seed", range(ROUNDS))
def test_the_consoles_agree(native, seed):
    rng, reference, packer = random.Random(seed), MessagesConsole(STORED_IMAGE), Packer(Reader(STORED_IMAGE))
    lines = [b"/pack", b"/pack ", b"/PACK  a ", b"/unpack", b"/unpack ffff", b"/packet", b"/pack " + b"a" * 90]
    for message in awkward_messages(60, seed):
        digits = packer.pack(message).hex(*rng.choice([[], [], [" "]])).encode()
        lines += [b"/pack " + message, b"/unpack " + rng.choice([digits, digits.upper(), digits[1:], message])]
    typed = b"\n".join(lines) + b"\n" + random_session(seed, ["the", "lake", "моста"], 20)
    assert native("messages_console", STORED_IMAGE, typed=typed) == reference.start() + reference.feed(typed)
