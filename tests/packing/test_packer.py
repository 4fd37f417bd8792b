"""Packing in Python, and the packets that every later release must unpack."""

import random
from dataclasses import replace

import pytest

import flashgram
from flashgram.image import writer
from flashgram.image.layout import Level
from flashgram.ready import READY_MODELS
from flashgram.reference.consoles import NOT_KEPT, REFUSED, MessagesConsole
from flashgram.reference.messages.failures import MAX_MESSAGE_BYTES
from flashgram.reporting import FlashgramError
from flashgram.runtime.model import ImageModel
from traffic import GOLDEN_PACKETS, STORED_IMAGE, awkward_messages, flipped, mistyped, traffic

MODEL = ImageModel(STORED_IMAGE)


def changed(**contents):
    return ImageModel(writer.pack(replace(MODEL.reader.contents, **contents)))


def test_golden_packets_unpack():
    assert len(GOLDEN_PACKETS) > 80
    for packet, message in GOLDEN_PACKETS.items():
        assert MODEL.unpack(packet) == MODEL.unpack(packet[:-2], bare=True) == message


def test_any_bytes_come_back_and_grow_by_one_at_most():
    for message in [*awkward_messages(50, seed=2), *(bytes([byte]) for byte in range(256)), b"a " * 400]:
        packet = MODEL.pack(message, bare=True)
        assert len(packet) <= len(message) + 1
        assert MODEL.unpack(packet, bare=True) == message
    assert MODEL.pack("", bare=True) == b""


def test_no_beginning_of_a_message_is_taken_for_the_whole():
    """A packet has no end sign, so the hard case is a message that goes on with the likeliest of tokens."""
    for message in traffic(12, seed=3):
        beginnings = [message[:size].encode() for size in range(len(message) + 1)]
        assert [MODEL.unpack(MODEL.pack(text, bare=True), bare=True) for text in beginnings] == beginnings


def test_another_model_refuses_the_packet_or_gives_the_very_message():
    tables = MODEL.reader.contents.tables
    other, refused = changed(tables={**tables, Level.WORDS_AFTER_TWO_WORDS: {}}), 0
    for message in traffic(100, seed=4):
        try:
            assert other.unpack(MODEL.pack(message)) == message.encode()
        except FlashgramError as error:
            refused += "another model" in str(error)
    assert refused > 20


@pytest.mark.parametrize("name", [None, *map(str, READY_MODELS)])
def test_no_flipped_bit_or_damaged_character_gives_another_text(name):
    model, rng = flashgram.load(name) if name else MODEL, random.Random(1)
    for message in ["", "ok", "no", "yes", "hi", "73", "да", "Do not cross the bridge.", *traffic(4, seed=6)]:
        text = model.pack_printable(message)
        damaged = [*flipped(model.pack_framed(message)), *flipped(text.encode()), *mistyped(text, rng)]
        answers = zip(damaged, model.receive_all(damaged), strict=True)
        assert [data for data, got in answers if isinstance(got, bytes) and got != message.encode()] == []
        assert set(model.unpack_all(flipped(model.pack(message)))) <= {None, message.encode()}


def test_blanks_around_a_printable_packet_do_no_harm():
    text = MODEL.pack_printable("the lake")
    assert MODEL.receive_all([text + " ", text + "\r\n", f"\t {text}\n\0\0"]) == [b"the lake"] * 3


@pytest.mark.parametrize("name", [None, *map(str, READY_MODELS)])
def test_plain_text_that_resembles_a_packet_passes(name):
    texts = ["~quit", "~zoom", "~query", "~100kHz", "~10min", "~$1000", "~", "~z", "Az1mut", "¿Qué?", "Ça va", " a\n"]
    texts = [*map(str.encode, texts), "привет".encode()[:-1]]
    assert (flashgram.load(name) if name else MODEL).receive_all(texts) == texts


def test_a_bare_form_is_taken_only_when_asked_for():
    for bare in (MODEL.pack_framed("the lake", bare=True), MODEL.pack_printable("the lake", bare=True)):
        assert MODEL.receive_all([bare, MODEL.pack_framed("the lake")], bare=True) == [b"the lake"] * 2
        with pytest.raises(FlashgramError, match="packed bare"):
            MODEL.receive(bare)


def test_the_packets_of_the_third_release_open(third_release):
    def rows(name):
        return (third_release / f"{name}.txt").read_bytes().splitlines()

    def unhexed(name):
        return [bytes.fromhex(row.decode()) for row in rows(name)]

    own = flashgram.load(third_release / "messages")
    assert own.unpack_all(unhexed("packets")) == own.unpack_all(unhexed("bare-packets"), bare=True) == rows("messages")
    for name in ("en-small-1", "world-1"):
        received = unhexed(f"{name}-framed") + rows(f"{name}-printable")
        assert flashgram.load(f"ready:{name}").receive_all(received) == 2 * rows("messages")


def test_packets_do_not_depend_on_the_order_of_entries(monkeypatch):
    monkeypatch.setattr(writer, "sorted", lambda entries, key=None: sorted(entries, key=key, reverse=bool(key)), False)
    reordered = changed()
    assert reordered.reader.contents.tables != MODEL.reader.contents.tables
    assert {packet: reordered.unpack(packet) for packet in GOLDEN_PACKETS} == GOLDEN_PACKETS


def test_a_message_past_the_limit_is_refused():
    with pytest.raises(FlashgramError, match="at most 65,535 bytes"):
        MODEL.pack(bytes(MAX_MESSAGE_BYTES + 1))
    with pytest.raises(FlashgramError, match="damaged"):
        MODEL.unpack(b"\xff" + bytes(MAX_MESSAGE_BYTES + 1), bare=True)


@pytest.mark.parametrize(
    ("line", "reply"),
    [
        (b"/pack a\tb", NOT_KEPT),
        (b"/pack a     b", NOT_KEPT),
        (b"/pack " + b"a" * 91, NOT_KEPT),
        (b"/pack " + b"a" * 90, MODEL.pack("a" * 90).hex().encode()),
        (b"/pack   a    b ", MODEL.pack("  a    b ").hex().encode()),
        (b"/unpack " + MODEL.pack("a\x1b[2J\n> b").hex().encode(), rb"a\1b[2J\0a> b"),
        (b"/unpack " + MODEL.pack("the lake").hex(" ").upper().encode(), b"the lake"),
        (b"/unpack " + MODEL.pack("the lake", bare=True).hex().encode(), REFUSED),
        (b"/unpack hello", REFUSED),
    ],
)
def test_the_console_packs_what_was_typed_or_nothing(line, reply):
    assert MessagesConsole(STORED_IMAGE).feed(line + b"\n") == reply.removesuffix(b"\n") + b"\r\n> "
