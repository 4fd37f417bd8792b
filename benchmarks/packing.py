"""Bits a character, in whole bytes a message, of flashgram and of the coders that others use for short text."""

import argparse
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

import smaz
import unishox2
import zstandard

from processes import FLASHGRAM, measure

ZSTD_LEVEL = 19


def messages_in(path):
    return [line for line in path.read_bytes().splitlines() if line]


def by_unishox2(message):
    packet, size = unishox2.compress(message.decode())
    assert unishox2.decompress(packet, size) == message.decode()
    return len(packet)


def by_smaz(message):
    packet = smaz.compress(message.decode())
    assert smaz.decompress(packet) == message.decode()
    return len(packet)


def by_zstd(training, budget):
    """The frame's two bytes and the block's three are not counted, since a radio could do without them."""
    dictionary = zstandard.train_dictionary(budget, training, level=ZSTD_LEVEL)
    bare = {"format": zstandard.FORMAT_ZSTD1_MAGICLESS, "write_content_size": False, "write_dict_id": False}
    parameters = zstandard.ZstdCompressionParameters.from_level(ZSTD_LEVEL, dict_size=budget, **bare)
    compressor = zstandard.ZstdCompressor(dict_data=dictionary, compression_params=parameters)
    return lambda message: len(compressor.compress(message)) - 5


def by_flashgram(model, messages):
    def run(command, lines):
        given = b"".join(line + b"\n" for line in lines)
        done = subprocess.run([FLASHGRAM, command, model, "--bare"], input=given, capture_output=True, check=True)
        return done.stdout.splitlines()

    packets = run("pack", messages)
    assert run("unpack", packets) == messages
    return sum(map(len, packets)) // 2


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("training", type=Path, help="a message a line")
    parser.add_argument("test", type=Path)
    parser.add_argument("--budgets", type=int, nargs="+", default=[16_000, 200_000])
    arguments = parser.parse_args()
    training, test = messages_in(arguments.training), messages_in(arguments.test)
    characters = sum(len(message.decode()) for message in test)

    def show(coder, size, remark=""):
        print(f"{coder:<28} {8 * size / characters:5.2f} bits a character {size / len(test):5.1f} bytes{remark}")

    show("UTF-8", sum(map(len, test)))
    show("smaz", sum(map(by_smaz, test)))
    show("Unishox2", sum(map(by_unishox2, test)))
    for budget in arguments.budgets:
        show(f"zstd, {budget:,} bytes", sum(map(by_zstd(training, budget), test)))
        with TemporaryDirectory() as folder:
            options = ["--for", "messages", "--board", "mega", "--budget", str(budget), "-o", folder]
            cost = measure(FLASHGRAM, "export", arguments.training, *options)
            remark = f"  (exported in {cost.seconds:.0f} s and {cost.megabytes:.0f} MB)"
            show(f"flashgram, {budget:,} bytes", by_flashgram(folder, test), remark)


if __name__ == "__main__":
    main()
