"""Pack and unpack messages on a simulated board, hold each to Python, and count the cycles and the RAM."""

import argparse
import json
import struct
import sys
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

import flashgram
from flashgram.boards import BOARDS
from flashgram.reference.messages.packing import Packer
from flashgram.render.project import SKETCH_FILE, write_project
from flashgram_host.build.pio import Builder
from flashgram_host.build.project import open_project
from flashgram_host.build.toolchain import Choice
from flashgram_host.link.ports import open_port
from flashgram_host.simulator.simavr import simulate

LONGEST = 250
CYCLES_A_TICK = 1024
FIGURES = struct.Struct("<Hhhh")


def build(image, board, folder):
    write_project(image, (), board, folder)
    (folder / SKETCH_FILE).write_bytes(Path(__file__).with_suffix(".cpp").read_bytes())
    return Builder(open_project(folder), Choice.SYSTEM).build().hex


def run(port, packer, messages):
    ticks, stack, characters = Counter(), Counter(), 0
    for number, message in enumerate(messages):
        bare = number % 2
        port.write(bytes([bare, len(message)]) + message)
        for step, expected in (("pack", packer.pack(message, bare)), ("unpack", message)):
            spent, stack_bytes, state_bytes, size = FIGURES.unpack(port.read(FIGURES.size))
            if size < 0 or port.read(size) != expected:
                sys.exit(f"The board and Python {step} {message!r} differently.")
            ticks[step] += spent
            stack[step] = max(stack[step], stack_bytes)
        characters += len(message.decode(errors="replace"))
    cycles = {step: round(CYCLES_A_TICK * spent / characters) for step, spent in ticks.items()}
    return {"messages": len(messages), "cycles_a_character": cycles, "stack_bytes": stack, "state_bytes": state_bytes}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", help="exported with --for messages")
    parser.add_argument("messages", type=Path, nargs="+", help=f"a message a line, cut to {LONGEST} bytes")
    parser.add_argument("--count", type=int, default=10_000)
    parser.add_argument("--board", choices=["uno", "mega"], default="uno")
    arguments = parser.parse_args()
    model, board = flashgram.load(arguments.model), BOARDS[arguments.board]
    lines = [line[:LONGEST] for path in arguments.messages for line in path.read_bytes().splitlines() if line]
    with TemporaryDirectory() as folder:
        firmware = build(model.image, board, Path(folder))
        with simulate(board, firmware, realtime=False) as simulation, open_port(simulation.port) as port:
            port.timeout = 120
            if port.read(1) != b"\1":
                sys.exit("The board refuses the model.")
            print(json.dumps(run(port, Packer(model.reader), lines[: arguments.count])))


if __name__ == "__main__":
    main()
