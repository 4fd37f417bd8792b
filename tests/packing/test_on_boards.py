"""The coder, its console and its example, on simulated Unos."""

import json
import subprocess
import sys
from bisect import bisect_right
from contextlib import ExitStack
from pathlib import Path

from flashgram.boards import BOARDS
from flashgram.image.layout import PurposeName
from flashgram.purposes import PURPOSES
from flashgram.ready import ready_model
from flashgram.reference.messages.packing import Packer
from flashgram.render.examples import example_sketch
from flashgram.render.project import SKETCH_FILE, write_project
from flashgram.runtime.model import ImageModel
from flashgram_host.link.connection import connect
from flashgram_host.link.ports import open_port
from flashgram_host.link.verify import verify
from sketches import build, read_until
from traffic import STORED_IMAGE, awkward_messages
from wiring import simulate

UNO = BOARDS["uno"]
SMALL = ready_model("ready:en-small-1").image
BENCHMARK = Path(__file__).parents[2] / "benchmarks" / "packing_on_board.py"
SENDING_PIN, BAUD = 5, 9600


def built_example(name, folder, edit=lambda sketch: sketch):
    write_project(SMALL, (), UNO, folder)
    (folder / SKETCH_FILE).write_bytes(b"#include <Arduino.h>\n" + edit(example_sketch(name).encode()))
    return build(folder).firmware


def test_an_uno_gives_pythons_packets_within_its_cycles_and_ram(tmp_path):
    (tmp_path / "model.bin").write_bytes(STORED_IMAGE)
    (tmp_path / "messages").write_bytes(b"\n".join(awkward_messages(30)))
    command = [sys.executable, BENCHMARK, tmp_path / "model.bin", tmp_path / "messages"]
    figures = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)
    assert figures["messages"] > 50
    assert max(figures["cycles_a_character"].values()) <= 40_000
    assert max(figures["stack_bytes"].values()) + figures["state_bytes"] <= 288


def test_the_console_agrees_with_python_and_leaves_an_uno_its_budget(tmp_path):
    firmware, model = built_example("MessagesConsole", tmp_path), ImageModel(SMALL)
    with simulate(UNO, firmware.hex, realtime=False) as board, connect(board.port) as link:
        assert verify(link, model, 200).replies > 12
        packet = link.ask("/pack  Привет,  the lake ".encode()).strip()
        assert bytes.fromhex(packet.decode()) == model.pack(" Привет,  the lake ")
        assert link.ask(b"/unpack " + packet) == " Привет,  the lake \r\n".encode()
        assert firmware.ram_bytes + board.stack_bytes() <= 720
    budget = UNO.model_budget(None, library=False, extra_code=PURPOSES[PurposeName.MESSAGES].extra_code)
    assert firmware.flash_bytes - len(SMALL) + budget + 512 <= UNO.flash_bytes


MODEL_ID_SKETCH = b"""#include <Arduino.h>
#include <Flashgram.h>
#include <notes_model.h>

FlashgramPacker packer;

void setup() {
    Serial.begin(115200);
    Serial.print(packer.modelId());
    packer.begin(notes_model());
    Serial.print(' ');
    Serial.println(packer.modelId());
}

void loop() {}
"""


def test_a_packers_model_id_is_the_checksum_once_it_has_begun(tmp_path):
    write_project(SMALL, (), UNO, tmp_path)
    (tmp_path / SKETCH_FILE).write_bytes(MODEL_ID_SKETCH)
    with simulate(UNO, build(tmp_path).firmware.hex, realtime=False) as board, open_port(board.port) as port:
        assert read_until(port, b"\r\n") == b"0 %d\r\n" % ImageModel(SMALL).checksum


def heard_at_pin(board):
    """The bytes that SoftwareSerial has sent since the last call."""
    board.run_for(0.5)
    changes, heard, idle_from = board.pin_changes(), bytearray(), 0
    times = [change.seconds for change in changes]
    for start in changes:
        if not start.high[SENDING_PIN] and start.seconds > idle_from:
            levels = (changes[bisect_right(times, start.seconds + (1.5 + bit) / BAUD) - 1] for bit in range(8))
            heard.append(sum(level.high[SENDING_PIN] << bit for bit, level in enumerate(levels)))
            idle_from = start.seconds + 9.5 / BAUD
    return bytes(heard)


def test_a_line_typed_at_one_board_shows_at_the_other(tmp_path):
    """The simulator feeds a board through its UART only, so the receiver has the sketch's two streams swapped."""

    def swapped(sketch):
        return sketch.replace(b"screen = &", b"@").replace(b"radio = &", b"screen = &").replace(b"@", b"radio = &")

    firmwares = [
        built_example("PackedLines", tmp_path / "a"),
        built_example("PackedLines", tmp_path / "b", swapped),
    ]
    assert firmwares[0].flash_bytes + 512 <= UNO.flash_bytes
    with ExitStack() as stack:
        sender, receiver = (stack.enter_context(simulate(UNO, each.hex, realtime=False)) for each in firmwares)
        sender.watch(SENDING_PIN)
        receiver.watch(SENDING_PIN)
        keyboard, air = (stack.enter_context(open_port(board.port)) for board in (sender, receiver))
        assert read_until(keyboard, b"\r\n") == heard_at_pin(receiver) == b"Type a line.\r\n"

        line = "Hello all, we are at the lake and will be home tonight 👍".encode()
        keyboard.write(line + b"\r\n")
        frame = heard_at_pin(sender)
        assert frame == Packer(ImageModel(SMALL).reader).pack_framed(line) + b"\0"
        assert len(frame) < len(line) / 2

        foreign = ImageModel(ready_model("ready:world-1").image).pack_framed(line) + b"\0"
        for sent, shown in (
            (frame, line),
            (frame[:3] + frame[4:], b"(a line was damaged"),
            (bytes([frame[0] ^ 0x20]) + frame[1:], b"(a line was damaged"),  # it now looks bare
            (b"-" + ImageModel(SMALL).pack_printable("as text")[1:].encode() + b"\0", b"(a line was damaged"),
            (frame + bytes(9), line),
            (foreign, b"(a line needs the model with label 3)"),
            (b"plain\0", b"plain"),
            (ImageModel(SMALL).pack_printable("as text").encode() + b"\r\n\0", b"as text"),
        ):
            air.write(sent)
            receiver.run_for(0.5)
            assert heard_at_pin(receiver).startswith(shown)
