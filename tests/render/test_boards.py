import json
import re
import socket
from pathlib import Path

import pytest

from flashgram import FlashgramError
from flashgram.boards import BOARDS, ExtraCode, find_board
from flashgram_host.build.toolchain import arduino_core
from sketches import flashgram


@pytest.fixture(autouse=True)
def one_installed_platform_and_no_network(monkeypatch, tmp_path):
    monkeypatch.setenv("PLATFORMIO_CORE_DIR", str(tmp_path))
    boards = tmp_path / "platforms/gd32@1.2.0/boards"
    boards.mkdir(parents=True)
    (boards / "longan.json").write_text(json.dumps({"upload": {"maximum_size": 131_072}}))
    (boards / "broken.json").write_text("{")
    for name in ("socket", "getaddrinfo"):
        monkeypatch.setattr(socket, name, lambda *_: pytest.fail("a board was looked up on the network"))


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("uno", "uno"),
        ("Mega", "mega"),
        ("nanoatmega328", "nano-old"),
        ("Uno R4", "uno-r4"),
        ("esp32s3", "esp32-s3"),
        ("atmelmegaavr:nano_every", "nano-every"),
    ],
)
def test_a_listed_board_by_name_or_platformio_id(name, expected):
    assert find_board(name) is BOARDS[expected]


@pytest.mark.parametrize(
    ("name", "platform", "board_id", "flash_bytes"),
    [
        ("pro16MHzatmega328", "atmelavr", "pro16MHzatmega328", 30_720),
        ("atmega1284p", "atmelavr", "ATmega1284P", 131_072),
        ("longan", "gd32", "longan", 131_072),
        ("atmelavr:attiny84", "atmelavr", "attiny84", 8_192),
        ("ststm32:my_board", "ststm32", "my_board", 0),
    ],
)
def test_any_other_board_gets_its_own_platform(name, platform, board_id, flash_bytes):
    board = find_board(name, 2_000)
    assert (board.platform, board.platformio_id, board.flash_bytes) == (platform, board_id, flash_bytes)
    assert board.model_budget(2_000, library=True) == 2_000


@pytest.mark.parametrize(
    ("name", "budget", "message"),
    [
        ("unoo", None, "Did you mean uno"),
        ("mega2560", 9_000, r"Did you mean mega\?"),
        ("d1mini2", 9_000, "Did you mean d1_mini"),
        ("micro", None, "give --budget BYTES. It has 28,672 bytes"),
        ("x\nextra_scripts = y", 9_000, "unknown board"),
        ("no_such_board", 9_000, "PLATFORM:ID"),
    ],
)
def test_unknown_boards_are_refused(name, budget, message):
    with pytest.raises(FlashgramError, match=message):
        find_board(name, budget)


@pytest.mark.parametrize(
    ("name", "budget", "library", "message"),
    [
        ("attiny85", 30_000, True, "cannot fit: the ATtiny85 has 8,192 bytes"),
        ("attiny85", None, False, "too few for the console. Add --library"),
        ("attiny84", 30_000, False, "cannot fit"),
        ("attiny13", 1_000, True, "too few for the kernel and any model"),
        ("uno", 31_000, False, f"Give --budget {BOARDS['uno'].budget},"),
        ("d1_mini", 2_000_000, True, "cannot fit"),
    ],
)
def test_what_cannot_fit_is_refused(name, budget, library, message):
    with pytest.raises(FlashgramError, match=message):
        find_board(name, budget).model_budget(budget, library=library)


@pytest.mark.parametrize("board", BOARDS.values(), ids=list(BOARDS))
def test_a_boards_own_budgets_are_accepted(board):
    assert board.model_budget(board.library_budget, library=True) == board.model_budget(None, library=True) > 0
    if board.has_console:
        assert board.model_budget(board.budget, library=False) == board.model_budget(None, library=False) > 0


@pytest.mark.parametrize("name", ["esp32", "esp32-s3", "lolin32", "lolin_s3", "espressif32:my_board"])
def test_an_esp32_gets_the_partition_table_that_its_budget_needs(name):
    board = find_board(name, 2_000_000)
    assert "board_build.partitions = huge_app.csv" in board.options
    assert board.model_budget(2_000_000, library=False) == 2_000_000
    with pytest.raises(FlashgramError, match="cannot fit"):
        board.model_budget(3_500_000, library=False)


def test_an_esp32_s3_boots_with_4_megabytes_too():
    assert "board_upload.flash_size = 4MB" in BOARDS["esp32-s3"].options


def test_a_purposes_extra_code_lowers_the_default_budgets_of_avr_boards():
    def less(name, library):
        board, extra = BOARDS[name], ExtraCode(in_sketch=100, in_console=20, in_examples=3)
        return board.model_budget(None, library=library) - board.model_budget(None, library=library, extra_code=extra)

    assert (less("uno", False), less("uno", True), less("pico", False)) == (20, 103, 0)
    with pytest.raises(FlashgramError, match="too few for the code of this purpose"):
        less("attiny85", True)


@pytest.mark.parametrize("name", ["uno", "leonardo", "mega"])
def test_every_usb_id_in_arduinos_own_list_is_known(name):
    text = (arduino_core() / "boards.txt").read_text()
    vendors, products = (re.findall(rf"^{name}\.{key}\.\d+=(\w+)", text, re.MULTILINE) for key in ("vid", "pid"))
    ids = {(int(vendor, 16), int(product, 16)) for vendor, product in zip(vendors, products, strict=True)}
    assert set() < ids <= set(BOARDS[name].usb_ids)


def test_the_manual_and_the_command_list_each_board_with_its_sizes():
    page, listing = (Path(__file__).parents[2] / "docs/boards.md").read_text(), flashgram("boards").stdout
    for board in BOARDS.values():
        sizes = [
            f"{board.flash_bytes:,}",
            f"{board.budget:,}" if board.has_console else "-",
            f"{board.library_budget:,}",
        ]
        assert re.search(rf"^\| `{board.name}` \|[^|]+\| {re.escape(' | '.join(sizes))} \|", page, re.MULTILINE)
        assert re.search(rf"^{board.name} +{' +'.join(sizes)}  {board.title}$", listing, re.MULTILINE)
