"""The host's side of the link, on ports that misbehave."""

import threading
import time

import pytest

from flashgram import FlashgramError
from flashgram.runtime.model import ImageModel
from flashgram_host.link.chat import Chat
from flashgram_host.link.connection import BoardResetError, Link, Patience, ReferenceChannel, connect
from flashgram_host.link.verify import check_model, verify
from flashgram_host.simulator.simavr import simulate
from sketches import image_of

HASTY = Patience(start=0.05, attempts=(0.1, 0.1, 0.1), silence=0.3, settling=0.02)


class MockPort(ReferenceChannel):
    """Gives a byte at a time, as a slow wire does. `replies` overrides what the reference would answer."""

    def __init__(self, replies=None, deaf_for=0, banner=True):
        super().__init__(image_of(3_000))
        self.replies, self.deaf_for = replies or {}, deaf_for
        if not banner:
            self._output = b""

    def read(self, size):
        return super().read(1)

    def write(self, data):
        self.deaf_for -= 1
        if data in self.replies:
            self._output += self.replies[data]
        elif self.deaf_for < 0:
            super().write(data)


class Babbler:
    in_waiting = 0

    def __init__(self, babble):
        self.babble = babble

    def read(self, size):
        return self.babble

    def write(self, data):
        pass


@pytest.fixture
def model():
    return ImageModel(image_of(3_000))


def test_a_sentence_after_a_notice_may_begin_like_the_ready_mark():
    reply = b"(it knows nothing about that)\r\n> Quoted.\r\n"
    assert Link(MockPort({b"Why?\n": reply + b"> "}), "COM1", HASTY).ask(b"Why?") == reply


def test_a_lost_banner_and_lost_questions_are_no_trouble(model):
    assert verify(Link(MockPort(banner=False, deaf_for=2), "COM1", HASTY), model, 50).words >= 50


def test_a_board_left_with_half_a_line_and_other_settings(model):
    port = MockPort()
    port.write(b"/temp 3\n/length 2\nhalf a li")
    assert verify(Link(port, "COM1", HASTY), model, 50).words >= 50


@pytest.mark.parametrize(
    ("babble", "message"), [(b"", "nothing answers on COM1"), (b"\x1b[2JBlink\xff\r\n", "runs other firmware")]
)
def test_other_firmware_is_named(babble, message):
    with pytest.raises(FlashgramError, match=message) as error:
        Link(Babbler(babble), "COM1", HASTY)
    assert str(error.value).isprintable()


def test_another_model_is_named():
    with pytest.raises(FlashgramError, match="runs another model"):
        check_model(Link(MockPort(), "COM1", HASTY), ImageModel(image_of(3_000, seed=2)))


@pytest.mark.parametrize(("reply", "message"), [(b"half a rep", "stopped answering"), (b"la" * 9_000, "without end")])
def test_no_read_waits_for_ever(reply, message):
    with pytest.raises(FlashgramError, match=message):
        Link(MockPort({b"a\n": reply}), "COM1", HASTY).ask(b"a")


@pytest.mark.parametrize(
    ("line", "reply"),
    [
        (b"a", b"> quoted\r\n(length)\r\n"),
        (b"a", b"\r\n"),
        (b"/next a", b"> 9.0%\r\nb 8.0%\r\n"),
        (b"/next a", b"b 9.0%\r\n> 8.0%\r\n"),
        (b"/suggest >", b"> 9.0%\r\n"),
        (b"/suggest qq", b""),
    ],
)
def test_words_are_not_taken_for_the_ready_mark(line, reply):
    assert Link(MockPort({line + b"\n": reply + b"> "}), "COM1", HASTY).ask(line) == reply


def test_control_bytes_do_not_reach_the_terminal(model, capsys):
    noise = b"\x1b]0;title\x07\xc2\x9b\r\x00\xff\r\n"
    link = Link(MockPort({b"a\n": noise + noise + b"> ", b"/info\n": noise + b"> "}), "COM1", HASTY)
    Chat(link, model).in_pipe(["a", "/info"], echo=False)
    printed = "".join(capsys.readouterr())
    assert printed.count("\\x1b]0;title") == 3
    assert printed.replace("\n", "").isprintable()


def test_verify_says_where_a_reply_differs(model):
    link = Link(MockPort({b"\n": b"wrong\r\n> "}), "COM1", HASTY)
    with pytest.raises(FlashgramError, match=r"(?s)reply \d+ differs at byte 0.*/seed \d+.*board: +'wrong.*reference:"):
        verify(link, model, 10_000)


@pytest.fixture
def uno(built):
    with simulate(built("uno").project.board, built("uno").firmware.hex) as board, connect(board.port) as link:
        link.ask(b"/topk 8")
        yield board, link


def once(action):
    done = threading.Event()

    def watch(reply):
        if not done.is_set():
            done.set()
            action()

    return watch


def test_a_reset_in_mid_reply_is_told_and_the_link_recovers(built, uno):
    board, link = uno
    with pytest.raises(BoardResetError):
        link.ask(b"", once(board.reset))
    assert verify(link, built("uno").project.model, 10).words >= 10


def test_a_reset_between_replies_is_told_too(uno):
    board, link = uno
    board.reset()
    time.sleep(0.5)
    with pytest.raises(BoardResetError):
        link.ask(b"")


def test_unplugging_in_mid_reply(uno):
    board, link = uno
    with pytest.raises(FlashgramError, match="unplugged"):
        link.ask(b"", once(board.unplug))


def test_after_ctrl_c_the_next_reply_is_right(built, uno):
    def press_ctrl_c(reply):
        raise KeyboardInterrupt

    _, link = uno
    with pytest.raises(KeyboardInterrupt):
        link.ask(b"", press_ctrl_c)
    link.interrupt()
    assert verify(link, built("uno").project.model, 10).words >= 10
