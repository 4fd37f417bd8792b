"""The real firmware on a simulated Uno, as a serial monitor meets it."""

import random
import time

import pytest

from flashgram.reference.console import Console
from flashgram_host.link.chat import local_console
from flashgram_host.link.connection import Link, connect
from flashgram_host.link.ports import open_port
from flashgram_host.link.verify import verify
from flashgram_host.simulator.simavr import simulate
from sketches import read_for, read_until

MARK = b"\r\n> "


@pytest.fixture
def model(built):
    return built("uno").project.model


@pytest.fixture
def reference(model):
    return Console(model.image)


@pytest.fixture
def port(built, reference):
    """Out of real time: the board's clock runs on, and pauses here are longer still for it."""
    uno = built("uno")
    with simulate(uno.project.board, uno.firmware.hex, realtime=False) as board, open_port(board.port) as port:
        assert read_until(port, MARK) == reference.start()
        yield port


def assert_same_reply(port, reference, data):
    port.write(data)
    expected = reference.feed(data)
    port.timeout = 30
    assert port.read(len(expected)) == expected


def test_each_line_ending_gives_exactly_one_reply(port, reference, model):
    for ending in (b"\n", b"\r", b"\r\n", b"\r\n", b"\n", b"\r", b"\r"):
        for prompt in (model.words[5].encode(), b"/seed 7"):
            assert_same_reply(port, reference, prompt + ending)
    assert read_for(port, 0.2) == b""


def test_numbers_at_and_past_their_limits(port, reference):
    """An AVR has its own arithmetic for these."""
    numbers = ["4294967295", "4294967296", "42949672950", "65536", "256", "10", "10.01", "0,5", ".", "1.234", "1 2", ""]
    for number in numbers:
        for command in ("/seed", "/TEMP", "/length", "/sum"):
            assert_same_reply(port, reference, f"{command} {number}\n".encode())
        assert_same_reply(port, reference, b"\n")


def test_a_pause_submits_nothing_and_earns_one_hint(port, reference):
    port.write(b"/in")
    assert b"line ending" in read_until(port, b")\r\n")
    assert read_for(port, 2.5) == b""
    reference.feed(b"/in")
    assert_same_reply(port, reference, b"fo\n")


def test_a_long_prompt_pasted_at_full_speed(port, reference, model):
    prompt = " ".join(model.words[:400]).encode()
    assert len(prompt) > 1_000
    assert_same_reply(port, reference, prompt + b"\r\n")


def test_backspace_takes_back_whole_characters(port, reference, model):
    word = model.words[9].encode()
    port.write(b"/next " + word + "xä".encode() + b"\x08\x7f\n")
    assert read_until(port, MARK) == reference.feed(b"/next " + word + b"\n")


def test_arrow_and_delete_keys_leave_the_line_as_it_is(port, reference):
    port.write(b"/suggest\x1b[D \x1b[3~k\x1b\n")
    assert read_until(port, MARK) == reference.feed(b"/suggest k\n")


@pytest.mark.parametrize("key", [b"\x03", b"\x1b"])
def test_a_reply_can_be_interrupted(port, reference, key):
    assert_same_reply(port, reference, b"/topk 8\n")
    port.write(b"\n" + key)
    assert read_until(port, MARK).endswith(b"(interrupted)" + MARK)
    for line in (b"/seed 2\n", b"\n"):
        assert_same_reply(port, reference, line)


def test_a_line_typed_during_a_reply_is_answered_next(port, reference, model):
    assert_same_reply(port, reference, b"/topk 2\n")
    assert_same_reply(port, reference, b"\n" + model.words[3].encode() + b"\n")


@pytest.mark.parametrize("seed", range(4))
def test_a_flood_during_replies_never_gives_a_wrong_one_silently(port, reference, model, seed):
    chance = random.Random(seed)
    flood = b"".join(" ".join(chance.choices(model.words, k=chance.randint(1, 9))).encode() + b"\n" for _ in range(40))
    port.write(flood)
    answered, _, _ = read_until(port, b"error: input lost" + MARK).partition(b"error: input lost")
    assert reference.feed(flood).startswith(answered)
    for line in (b"/seed 2\n", b"\n"):
        assert_same_reply(port, reference, line)


def test_the_board_answers_after_100_kilobytes_of_noise(port, model):
    noise = random.Random(1).randbytes(100_000)
    for start in range(0, len(noise), 1_000):
        port.write(noise[start : start + 1_000])
        port.reset_input_buffer()
    # What the pseudo-terminal still holds takes a while on the wire.
    deadline = time.monotonic() + 60
    while b"flashgram format=" not in read_for(port, 1):
        assert time.monotonic() < deadline
        port.write(b"\x03/info\n")
    port.timeout = 0.05
    assert verify(Link(port, "the port"), model, 200).words >= 200


def test_a_value_out_of_range_gets_the_limits_from_board_and_reference(built):
    project = built("uno").project
    lines = (b"/topk 10", b"/TEMP 11", b"/length 0", b"/seed x", b"/nonsense")
    expected = [b"use /topk 0-8", b"use /temp 0-10", b"use /length 1-255", b"use /seed N", b"see /help"]
    with simulate(project.board, built("uno").firmware.hex, realtime=False) as board, connect(board.port) as on_board:
        for ask in (on_board.ask, local_console(project.model)):
            assert [ask(line) for line in lines] == [b"error: %s\r\n" % text for text in expected]
