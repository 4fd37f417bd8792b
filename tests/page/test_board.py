"""The page as a board's console. The port is a mock, with the Python reference behind it."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

import flashgram
from flashgram.reference.console import Console
from flashgram.runtime.model import ImageModel
from sketches import image_of


class Board:
    """It answers as the reference until a test sets `answer`."""

    def __init__(self, image):
        console = Console(image)
        self.banner, self.answer, self.heard = console.start(), console.feed, b""

    def plug_into(self, tab):
        tab.expose_function("boardStarts", lambda: list(self.banner))
        tab.expose_function("boardHears", self._hear)
        tab.add_init_script(path=Path(__file__).with_name("serial_mock.js"))

    def _hear(self, data):
        self.heard += bytes(data)
        return list(self.answer(bytes(data)))


@pytest.fixture(scope="module")
def model():
    return ImageModel(image_of(3_000))


@pytest.fixture
def board(model):
    return Board(model.image)


@pytest.fixture
def tab(show, model, board):
    return show(model, prepare=board.plug_into)


def connect(tab, status="this page’s model"):
    tab.get_by_role("button", name="Connect a board").press("Enter")
    expect(tab.locator("#board-status")).to_contain_text(status)


def send(tab, line):
    tab.get_by_label("Some words").fill(line)
    tab.keyboard.press("Enter")


def wait_for_log(tab, ending):
    expect(tab.get_by_role("log")).to_contain_text(ending)
    return tab.get_by_role("log").text_content()


def test_a_session_shows_what_the_board_says(tab, model):
    connect(tab)
    expect(tab.get_by_label("Some words")).to_be_focused()
    lines, twin = ["/seed 7", model.words[5], "", "/suggest zzz", "/next dä", "/nonsense"], Console(model.image)
    for line in lines:
        send(tab, line)
    expected = "> " + "".join(f"{line}\n{twin.feed(line.encode() + bytes([10])).decode()}" for line in lines)
    assert wait_for_log(tab, "error: see /help > ") == expected.replace("\r", "")
    expect(tab.locator("[aria-live=polite]")).to_have_text("error: see /help")
    tab.get_by_role("button", name="Disconnect").press("Enter")
    connect(tab)  # the mock refuses a port that was left open
    assert tab.evaluate("mock.openings") == [{"baudRate": 115200}] * 2


def test_a_line_waits_for_the_reply_before_it_and_esc_stops_that(tab, board):
    connect(tab)
    board.heard = b""
    board.answer = {b"one\n": b"> slow", b"\x1b": b"\r\n(interrupted)\r\n> ", b"two\n": b"<i>\x1b[2J\r\n> "}.get
    send(tab, "one")
    send(tab, "two")
    wait_for_log(tab, "slow")
    assert board.heard == b"one\n"
    tab.keyboard.press("Escape")
    assert wait_for_log(tab, "[2J > ") == "> one\n> slow\n(interrupted)\n> two\n<i>\\x1b[2J\n> "


def test_a_prompt_is_normalized_but_a_message_is_sent_as_typed(tab, board):
    connect(tab)
    board.heard, board.answer = b"", lambda heard: b"%d\r\n> " % board.heard.count(b"\n")
    for line in ("it’s\tme", "/pack a\tb"):
        send(tab, line)
    expect(tab.locator("#board-status")).to_contain_text("takes no tab")
    send(tab, "/pack it’s")
    wait_for_log(tab, "2 > ")
    assert board.heard.decode() == "it's me\n/pack it’s\n"
    expect(tab.locator("#board-status")).to_contain_text("this page’s model")


def test_it_tells_which_model_the_board_holds(show, released):
    model = flashgram.load(released / "project")
    board = Board(image_of(3_000))
    tab = show(model, prepare=board.plug_into)
    connect(tab, "another model")
    old_info = b"\r\n> flashgram format=1 checksum=%d bytes=1 words=1\r\n" % model.checksum
    for answer, status in [(old_info, "this page’s model"), (old_info + b"error: damaged model\r\n", "is damaged")]:
        tab.get_by_role("button", name="Disconnect").click()
        board.answer = lambda heard, answer=answer: answer + b"> "
        connect(tab, status)


def test_a_board_without_a_banner_that_misses_the_first_question_is_asked_again(tab, board):
    tab.evaluate("mock.hurry()")
    feed, board.banner = board.answer, b""
    board.answer = lambda heard: feed(heard) if board.heard != heard else b""
    connect(tab)


def test_failures_to_connect_are_named(tab, board):
    tab.evaluate("mock.hurry()")
    for refusal, status in [("NotFoundError", "No port was chosen"), ("NetworkError", "The port does not open")]:
        tab.evaluate("(name) => mock.refusal = name", refusal)
        connect(tab, status)
    tab.evaluate("mock.refusal = null")
    board.answer = lambda heard: b""
    for board.banner, status in [(b"", "Nothing answers"), (b"Hello \xff\r\n", "runs other firmware")]:
        connect(tab, status)
        assert not tab.evaluate("mock.isOpen")


@pytest.mark.parametrize(
    ("answer", "status"), [(b"half a", "stopped answering"), (b"y" * 17_000, "without end")], ids=["silent", "endless"]
)
def test_a_reply_that_never_ends_is_given_up(tab, board, answer, status):
    connect(tab)
    if status == "stopped answering":
        tab.evaluate("mock.hurry()")
    board.answer = lambda heard: answer
    send(tab, "one")
    expect(tab.locator("#board-status")).to_contain_text(status)


def test_it_outlasts_a_framing_error_and_keeps_the_conversation_through_a_pulled_cable(tab):
    connect(tab)
    tab.evaluate("mock.fail('FramingError')")
    send(tab, "/seed 1")
    wait_for_log(tab, "ok > ")
    tab.evaluate("mock.fail('NetworkError')")
    expect(tab.locator("#board-status")).to_contain_text("plug it in again")
    expect(tab.get_by_role("button", name="Connect a board")).to_be_focused()
    expect(tab.get_by_role("log")).to_be_visible()
    expect(tab.get_by_label("Some words")).to_be_disabled()
    connect(tab)
    send(tab, "/nonsense")
    assert wait_for_log(tab, "/help > ").startswith("> /seed 1\nok\n> \n(connected again)\n> /nonsense\n")


def test_chromium_offers_web_serial_to_a_file_and_other_browsers_are_told(show, model):
    expect(show(model).get_by_role("button", name="Connect a board")).to_be_visible()
    tab = show(model, prepare=lambda tab: tab.add_init_script("delete Navigator.prototype.serial"))
    expect(tab.locator("#board-status")).to_contain_text("no Web Serial")
    expect(tab.locator("#connect")).to_be_hidden()
