"""The host's side of the link, on ports that misbehave."""

import time

import pytest

from flashgram import FlashgramError
from flashgram.reference.console import Console
from flashgram.runtime.model import ImageModel
from flashgram_host.link import connection
from flashgram_host.link.chat import Chat
from flashgram_host.link.connection import LineError, Link, connect
from flashgram_host.link.verify import check_model, verify
from flashgram_host.simulator.simavr import simulate
from sketches import image_of


@pytest.fixture(autouse=True)
def hasty(request, monkeypatch):
    """A mock port answers at once or never."""
    if "uno" not in request.fixturenames:
        for wait, seconds in {"GREETING": 0.05, "INFO": (0.1, 0.1, 0.1), "SILENCE": 0.3, "SETTLING": 0.02}.items():
            monkeypatch.setattr(connection, f"_{wait}_SECONDS", seconds)


class MockPort:
    """Gives a byte at a time, as a slow wire does. `replies` overrides what the reference would answer."""

    def __init__(self, replies=None, deaf_for=0, banner=True):
        self.replies, self.deaf_for, self._console = replies or {}, deaf_for, Console(image_of(3_000))
        self._output = self._console.start() if banner else b""

    @property
    def in_waiting(self):
        return len(self._output)

    def read(self, size):
        data, self._output = self._output[:1], self._output[1:]
        return data

    def write(self, data):
        self.deaf_for -= 1
        if data in self.replies:
            self._output += self.replies[data]
        elif self.deaf_for < 0:
            self._output += self._console.feed(data)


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
    assert Link(MockPort({b"Why?\n": reply + b"> "}), "COM1").ask(b"Why?") == reply


def test_a_lost_banner_and_lost_questions_are_no_trouble(model):
    assert verify(Link(MockPort(banner=False, deaf_for=2), "COM1"), model, 50).words >= 50


def test_a_board_left_with_half_a_line_and_other_settings(model):
    port = MockPort()
    port.write(b"/temp 3\n/length 2\nhalf a li")
    assert verify(Link(port, "COM1"), model, 50).words >= 50


@pytest.mark.parametrize(
    ("babble", "message"), [(b"", "nothing answers on COM1"), (b"\x1b[2JBlink\xff\r\n", "runs other firmware")]
)
def test_other_firmware_is_named(babble, message):
    with pytest.raises(FlashgramError, match=message) as error:
        Link(Babbler(babble), "COM1")
    assert str(error.value).isprintable()


def test_another_model_is_named():
    with pytest.raises(FlashgramError, match="runs another model"):
        check_model(Link(MockPort(), "COM1"), ImageModel(image_of(3_000, seed=2)))


@pytest.mark.parametrize(("reply", "message"), [(b"half a rep", "stopped answering"), (b"la" * 9_000, "without end")])
def test_no_read_waits_for_ever(reply, message):
    with pytest.raises(FlashgramError, match=message):
        Link(MockPort({b"a\n": reply}), "COM1").ask(b"a")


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
    assert Link(MockPort({line + b"\n": reply + b"> "}), "COM1").ask(line) == reply


def test_control_bytes_do_not_reach_the_terminal(model, capsys):
    noise = b"\x1b]0;title\x07\xc2\x9b\r\x00\xff\r\n"
    link = Link(MockPort({b"a\n": noise + noise + b"> ", b"/info\n": noise + b"> "}), "COM1")
    Chat(link.ask, model).answer_all(["a", "/info"])
    printed = "".join(capsys.readouterr())
    assert printed.count("\\x1b]0;title") == 3
    assert printed.replace("\n", "").isprintable()


def test_verify_says_where_a_reply_differs(model):
    link = Link(MockPort({b"\n": b"wrong\r\n> "}), "COM1")
    with pytest.raises(FlashgramError, match=r"(?s)reply \d+ differs at byte 0.*/seed \d+.*board: +'wrong.*reference:"):
        verify(link, model, 10_000)


@pytest.fixture
def uno(built):
    with simulate(built("uno").project.board, built("uno").firmware.hex) as board, connect(board.port) as link:
        link.ask(b"/topk 8")
        yield board, link


def ask_and_meanwhile(link, action):
    """The action comes once the first byte of the reply is there."""
    port = link._port

    def read(size):
        if data := type(port).read(port, 1):
            del port.read
            action()
        return data

    port.read = read
    link.ask(b"")


def test_a_reset_in_mid_reply_is_told_and_the_link_recovers(built, uno):
    board, link = uno
    with pytest.raises(LineError, match="was reset"):
        ask_and_meanwhile(link, board.reset)
    assert verify(link, built("uno").project.model, 10).words >= 10


def test_a_reset_between_replies_is_told_too(uno):
    board, link = uno
    board.reset()
    time.sleep(0.5)
    with pytest.raises(LineError, match="was reset"):
        link.ask(b"")


def test_unplugging_in_mid_reply(uno):
    board, link = uno
    with pytest.raises(FlashgramError, match="unplugged"):
        ask_and_meanwhile(link, board.process.kill)


def test_after_ctrl_c_the_next_reply_is_right(built, uno):
    def press_ctrl_c():
        raise KeyboardInterrupt

    _, link = uno
    with pytest.raises(KeyboardInterrupt):
        ask_and_meanwhile(link, press_ctrl_c)
    assert verify(link, built("uno").project.model, 10).words >= 10
