"""`flash` on mock boards, which come and go as real ones do. The build and the uploader are mocks too."""

import errno
import os
import select
import threading
import time
import tty
from contextlib import suppress
from types import SimpleNamespace

import pytest
import serial

from flashgram import FlashgramError
from flashgram.boards import BOARDS
from flashgram.reference.console import Console
from flashgram.render.project import write_project
from flashgram_host.build.pio import Builder, Firmware
from flashgram_host.build.toolchain import Choice
from flashgram_host.commands.board import flash
from flashgram_host.link import flashing, ports
from sketches import image_of

LEONARDO, LEONARDO_BOOTLOADER, PICO = (0x2341, 0x8036), (0x2341, 0x0036), (0x2E8A, 0x00C0)
UF2 = b"UF2\n" + bytes(508)


class Desk:
    """A computer's USB ports and drives, and a record of what the tools were asked to do."""

    def __init__(self, folder):
        self.folder, self.ports, self.uploads, self.flags = folder, {}, [], None
        self.after_upload = lambda: None
        self._threads, self._done = [], threading.Event()
        (folder / "media").mkdir()

    def plug_in(self, name, usb_id, *, console=False):
        """A port whose name outlasts its pseudo-terminal, like /dev/ttyACM0."""
        near, far = os.openpty()
        tty.setraw(far)
        link, unplugged = self.folder / name, threading.Event()
        link.symlink_to(os.ttyname(far))
        port = SimpleNamespace(device=str(link), description=name, vid=usb_id[0], pid=usb_id[1], unplugged=unplugged)
        board = Console(image_of(3_000)) if console else None

        def serve():
            while not (unplugged.is_set() or self._done.is_set()):
                if board:
                    os.write(near, b"\r\n> " if not select.select([near], [], [], 0.2)[0] else b"")
                    while select.select([near], [], [], 0.3)[0]:
                        os.write(near, board.feed(os.read(near, 100)))
                else:
                    time.sleep(0.01)
            os.close(near)
            os.close(far)

        self.ports[name] = port
        self.later(0, serve)
        return str(link)

    def unplug(self, name):
        self.ports.pop(name).unplugged.set()
        (self.folder / name).unlink()

    def mount(self, name="RPI-RP2", board_id="RPI-RP2"):
        """A bootloader's drive, which turns into a port with a console once it has been given a file."""
        drive = self.folder / "media" / name
        drive.mkdir()
        (drive / "INFO_UF2.TXT").write_bytes(f"UF2 Bootloader v3.0\r\nBoard-ID: {board_id}\r\n".encode())

        def await_firmware():
            while not self._done.wait(0.02):
                if any(drive.glob("*.uf2")):
                    self.plug_in("ttyACM5", PICO, console=True)
                    return

        self.later(0, await_firmware)
        return drive

    def later(self, seconds, action):
        self._threads.append(threading.Timer(seconds, action))
        self._threads[-1].start()

    def flash(self, board, **options):
        directory = write_project(image_of(3_000), (), BOARDS[board], self.folder / board).directory
        flash(directory, tools=Choice.STOCK, **options)

    def build(self, builder):
        self.flags = builder.variables.get("PLATFORMIO_BUILD_FLAGS", "")
        (firmware := self.folder / "firmware.uf2").write_bytes(UF2)
        return Firmware(firmware, firmware, 0, 0)

    def upload(self, builder, port):
        # With other flags, PlatformIO would build again.
        assert builder.variables.get("PLATFORMIO_BUILD_FLAGS", "") == self.flags
        self.uploads.append(port)
        self.after_upload()

    def clear(self):
        self._done.set()
        for thread in self._threads:
            thread.join()


@pytest.fixture
def desk(tmp_path, monkeypatch):
    desk = Desk(tmp_path)
    monkeypatch.setattr(ports, "comports", lambda: list(desk.ports.values()))
    monkeypatch.setattr(flashing, "_roots", lambda: list((tmp_path / "media").iterdir()))
    monkeypatch.setattr(flashing, "_LABELS", tmp_path / "labels")
    monkeypatch.setattr(Builder, "build", lambda builder: desk.build(builder))
    monkeypatch.setattr(Builder, "upload", lambda builder, port: desk.upload(builder, port))
    yield desk
    desk.clear()


@pytest.mark.parametrize(
    ("bootloader", "bootloader_id", "returns_as"),
    [
        ("ttyACM0", LEONARDO_BOOTLOADER, "ttyACM0"),
        ("COM7", LEONARDO_BOOTLOADER, "COM8"),
        ("ttyACM0", (1, 2), "ttyACM1"),
    ],
    ids=["the same name", "new names", "a clone's bootloader"],
)
def test_a_leonardos_bootloader_keeps_its_port_for_a_while(desk, capsys, bootloader, bootloader_id, returns_as):
    def linger():
        desk.unplug("ttyACM0")
        desk.plug_in(bootloader, bootloader_id)
        desk.later(0.5, lambda: desk.unplug(bootloader))
        desk.later(0.8, lambda: desk.plug_in(returns_as, LEONARDO, console=True))

    desk.plug_in("modem", (0x1234, 0x5678))
    desk.plug_in("ttyACM0", LEONARDO)
    desk.after_upload = linger
    desk.flash("leonardo")
    assert f"{returns_as} answers with this model" in capsys.readouterr().out


def test_a_board_that_does_not_return_was_flashed_all_the_same(desk, monkeypatch):
    monkeypatch.setattr(flashing, "_RETURN_SECONDS", 0.3)
    desk.plug_in("ttyACM0", LEONARDO)
    desk.after_upload = lambda: desk.unplug("ttyACM0")
    with pytest.raises(FlashgramError, match="the upload is done, but the board has not come back"):
        desk.flash("leonardo")


@pytest.mark.parametrize("board", ["pico", "pico-w"])
def test_a_new_pico_gets_the_uf2_file_on_its_drive(desk, capsys, board):
    other, drive = desk.mount("FEATHERBOOT", "nRF52840-Feather"), desk.mount("RPI-RP2 1")
    desk.plug_in("uno", (0x2341, 0x0043))
    desk.flash(board)
    assert ((drive / "firmware.uf2").read_bytes(), list(other.glob("*.uf2")), desk.uploads) == (UF2, [], [])
    assert "ttyACM5 answers with this model" in capsys.readouterr().out


@pytest.mark.parametrize("is_mounted", [True, False])
def test_a_running_pico_is_restarted_and_without_a_drive_goes_to_the_uploader(desk, monkeypatch, is_mounted):
    def touch(port, baud_rate, real=serial.Serial, **options):
        if baud_rate == 1200 and is_mounted:
            desk.unplug("ttyACM0")
            desk.later(0.1, desk.mount)
        return real(port, baud_rate, **options)

    monkeypatch.setattr(serial, "Serial", touch)
    monkeypatch.setattr(flashing, "_APPEAR_SECONDS", 30 if is_mounted else 0.1)
    port = desk.plug_in("ttyACM0", PICO)
    desk.flash("pico", check=False)
    assert (desk.folder / "media/RPI-RP2/firmware.uf2").exists() == is_mounted
    assert desk.uploads == ([] if is_mounted else [port])


def test_without_a_picos_drive_the_cause_is_named(desk):
    desk.plug_in("micropython", (0x2E8A, 0x0005))
    with pytest.raises(FlashgramError, match="Hold its BOOTSEL button"):
        desk.flash("pico")
    desk.mount("RP2350", "RP2350")
    with pytest.raises(FlashgramError, match="a board of type RP2350"):
        desk.flash("pico")
    (desk.folder / "labels/RPI-RP2").mkdir(parents=True)
    with pytest.raises(FlashgramError, match="not mounted"):
        desk.flash("pico")
    assert desk.flags is None


def test_no_drive_is_guessed_and_no_other_folder_is_written_to(desk):
    desk.mount()
    second = desk.mount("RPI-RP21")
    with pytest.raises(FlashgramError, match=r"several boards.*RPI-RP2, .*RPI-RP21"):
        desk.flash("pico")
    with pytest.raises(FlashgramError, match="is not the RPI-RP2 drive"):
        desk.flash("pico", port=str(desk.folder))
    desk.flash("pico", port=str(second), check=False)
    assert list(desk.folder.glob("media/*/*.uf2")) == [second / "firmware.uf2"]


@pytest.mark.parametrize("restarted", [True, False])
def test_an_error_after_the_last_block_is_none_if_the_pico_has_restarted(desk, monkeypatch, restarted):
    def fail(descriptor):
        if restarted:
            (drive / "INFO_UF2.TXT").unlink()
        raise OSError(errno.EIO, "Input/output error")

    drive, failed = desk.mount(), True
    (desk.folder / "firmware.uf2").write_bytes(UF2)
    monkeypatch.setattr(os, "fsync", fail)
    with suppress(FlashgramError):
        flashing.copy_to_drive(desk.folder / "firmware.uf2", drive)
        failed = False
    assert failed != restarted


@pytest.mark.parametrize(("usb_id", "is_native"), [((0x303A, 0x1001), True), ((0x10C4, 0xEA60), False)])
def test_an_esp32_c3s_console_is_on_the_port_that_the_cable_is_in(desk, usb_id, is_native):
    desk.plug_in("ttyACM0", usb_id)
    desk.flash("esp32-c3", check=False)
    assert ("-DARDUINO_USB_CDC_ON_BOOT=1" in desk.flags) == is_native


@pytest.mark.parametrize("other", [None, (0x1234, 0x5678)])
def test_an_uno_r4_in_its_bootloader_has_no_port_and_is_flashed_all_the_same(desk, capsys, other):
    if other:
        desk.plug_in("modem", other)
    desk.after_upload = lambda: desk.plug_in("ttyACM0", (0x2341, 0x0069), console=True)
    desk.flash("uno-r4")
    assert desk.uploads == [""]
    assert "ttyACM0 answers with this model" in capsys.readouterr().out


def test_a_board_with_a_serial_bootloader_needs_its_port(desk):
    with pytest.raises(FlashgramError, match="no board found"):
        desk.flash("uno-r4-wifi")
