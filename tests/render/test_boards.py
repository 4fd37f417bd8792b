import pytest
from platformio.http import InternetConnectionError
from platformio.package.manager.platform import PlatformPackageManager

from flashgram import FlashgramError
from flashgram.boards import BOARDS, find_board


@pytest.fixture(autouse=True)
def registry(monkeypatch, tmp_path):
    """Stands in for PlatformIO's online list of boards."""
    monkeypatch.setenv("PLATFORMIO_CORE_DIR", str(tmp_path))
    boards = [{"id": "lolin_s2_mini", "platform": "espressif32"}]
    monkeypatch.setattr(PlatformPackageManager, "get_registered_boards", lambda self: boards)


@pytest.mark.parametrize(("name", "expected"), [("uno", "uno"), ("Mega", "mega"), ("nanoatmega328", "nano-old")])
def test_a_listed_board_by_name_or_platformio_id(name, expected):
    assert find_board(name) is BOARDS[expected]


@pytest.mark.parametrize(
    ("name", "platform", "board_id"),
    [
        ("pro16MHzatmega328", "atmelavr", "pro16MHzatmega328"),
        ("nano_every", "atmelmegaavr", "nano_every"),
        ("lolin_s2_mini", "espressif32", "lolin_s2_mini"),
        ("ststm32:my_board", "ststm32", "my_board"),
    ],
)
def test_any_other_board_gets_its_own_platform(name, platform, board_id):
    board = find_board(name, 9_000)
    assert (board.platform, board.platformio_id, board.budget) == (platform, board_id, 9_000)


@pytest.mark.parametrize(
    ("name", "budget", "message"),
    [
        ("unoo", None, "Did you mean uno"),
        ("micro", None, "--budget"),
        ("x\nextra_scripts = y", 9_000, "unknown board"),
        ("no_such_board", 9_000, "name the platform too"),
    ],
)
def test_unknown_boards_are_refused(name, budget, message):
    with pytest.raises(FlashgramError, match=message):
        find_board(name, budget)


def test_offline_an_unknown_platform_is_not_guessed(monkeypatch):
    def offline(self):
        raise InternetConnectionError

    monkeypatch.setattr(PlatformPackageManager, "get_registered_boards", offline)
    with pytest.raises(FlashgramError, match="name the platform too"):
        find_board("lolin_s2_mini", 9_000)
