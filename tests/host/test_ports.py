import errno
import os
import termios
from types import SimpleNamespace

import pytest
import serial

from flashgram import FlashgramError
from flashgram.boards import BOARDS
from flashgram_host.link import ports

UNO = SimpleNamespace(device="COM3", description="Arduino Uno", vid=0x2341, pid=0x0043)
NEWER_UNO = SimpleNamespace(device="COM7", description="Arduino Uno", vid=0x2341, pid=0x006A)
CLONE = SimpleNamespace(device="COM4", description="USB2.0-Serial", vid=0x1A86, pid=0x7523)
MEGA = SimpleNamespace(device="COM5", description="Arduino Mega", vid=0x2341, pid=0x0042)
MODEM = SimpleNamespace(device="COM6", description="Modem", vid=0x1234, pid=0x5678)
BUILT_IN = SimpleNamespace(device="COM1", description="n/a", vid=None, pid=None)


@pytest.fixture
def find(monkeypatch):
    def find(plugged_in, configured=None):
        monkeypatch.setattr(ports, "comports", lambda: plugged_in)
        return ports.find_port(BOARDS["uno"], configured)

    return find


@pytest.mark.parametrize("board", [UNO, NEWER_UNO, CLONE])
def test_the_board_is_found_by_its_usb_id(find, board):
    assert find([BUILT_IN, MODEM, MEGA, board]) == board.device


def test_a_configured_port_is_a_name_or_a_pattern(find):
    assert find([UNO], configured="COM9") == "COM9"
    assert find([UNO, BUILT_IN], configured="COM[12]") == "COM1"
    with pytest.raises(FlashgramError, match="several boards"):
        find([UNO, BUILT_IN], configured="COM*")
    with pytest.raises(FlashgramError, match="no port matches"):
        find([UNO], configured="/dev/ttyUSB*")


def test_between_several_the_user_is_asked(find, monkeypatch, capsys):
    monkeypatch.setattr("sys.stdin", SimpleNamespace(isatty=lambda: True))
    monkeypatch.setattr("builtins.input", lambda *_: "2")
    assert find([CLONE, UNO, MODEM]) == "COM4"
    assert "2  COM4 (USB2.0-Serial)" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("plugged_in", "message"),
    [
        ([BUILT_IN], "no board found"),
        ([UNO, CLONE], "several boards.*COM3.*COM4"),
        ([MODEM], "no port has the USB id"),
        ([MEGA], "Export with --board mega"),
    ],
)
def test_nothing_is_guessed(find, plugged_in, message):
    with pytest.raises(FlashgramError, match=message):
        find(plugged_in)


@pytest.mark.parametrize(
    ("error", "message"),
    [
        (serial.SerialException(errno.EACCES, "could not open port"), "dialout"),
        (serial.SerialException(errno.EBUSY, "could not open port"), "another program"),
        (serial.SerialException("could not open port: PermissionError(13, 'Zugriff verweigert')"), "another program"),
        (serial.SerialException("could not open port: FileNotFoundError(2, 'Nicht gefunden')"), "there is no port"),
    ],
)
def test_each_systems_refusal_gets_its_cure(monkeypatch, error, message):
    def refuse(*arguments, **options):
        raise error

    monkeypatch.setattr(serial.Serial, "open", refuse)
    with pytest.raises(FlashgramError, match=message):
        ports.open_port("COM3")


def test_missing_and_wrong_paths(tmp_path):
    with pytest.raises(FlashgramError, match="there is no port"):
        ports.open_port(str(tmp_path / "port"))
    (tmp_path / "port").touch()
    with pytest.raises(FlashgramError, match="as a serial port"):
        ports.open_port(str(tmp_path / "port"))


def test_a_port_in_use():
    near, far = os.openpty()
    with ports.open_port(os.ttyname(far)), pytest.raises(FlashgramError, match="another program"):
        ports.open_port(os.ttyname(far))
    os.close(near)
    os.close(far)


def test_a_closed_port_waits_for_a_byte_again_as_chromium_expects():
    near, far = os.openpty()
    with ports.open_port(os.ttyname(far)):
        assert termios.tcgetattr(far)[-1][termios.VMIN] == 0
    assert termios.tcgetattr(far)[-1][termios.VMIN] == 1
    os.close(near)
    os.close(far)
