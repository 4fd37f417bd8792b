"""What the ready-made models gain on some messages: in bits, in bytes, as text in a packet and as airtime."""

import argparse
import math
from bisect import bisect_right
from pathlib import Path
from statistics import mean

import unishox2

import flashgram
from flashgram.ready import READY_MODELS

PAYLOAD_BYTES = 160  # the most text that MeshCore sends
LONG_TEXTS = 100

# Meshtastic's LongFast setting, and the bytes that its firmware adds to a payload.
SPREADING_FACTOR, BANDWIDTH_KHZ, SYMBOLS_A_BLOCK, PREAMBLE_SYMBOLS = 11, 250, 5, 16
HEADER_BYTES, PROTOBUF_BYTES, LONGEST_FRAME = 16, 6, 255
EXTRA_BYTES = {"unsigned": 0, "direct": 12, "signed": 66}


def frame_bytes(payload_bytes, is_text, way):
    """The private port's number takes a second byte, as does a long payload's size. Only what fits is signed."""
    size = HEADER_BYTES + PROTOBUF_BYTES + (not is_text) + (payload_bytes > 127) + payload_bytes
    return size if way == "signed" and size + EXTRA_BYTES[way] > LONGEST_FRAME else size + EXTRA_BYTES[way]


def airtime_ms(size):
    """Semtech's formula for LoRa, with an explicit header and a CRC."""
    bits = 8 * size - 4 * SPREADING_FACTOR + 28 + 16
    symbols = PREAMBLE_SYMBOLS + 4.25 + 8 + math.ceil(bits / (4 * SPREADING_FACTOR)) * SYMBOLS_A_BLOCK
    return symbols * 2**SPREADING_FACTOR / BANDWIDTH_KHZ


def characters_in_a_packet(pack, messages):
    """Of messages run together, from places all through the list."""
    starts = range(0, len(messages) - 100, len(messages) // LONG_TEXTS or 1)
    texts = [" ".join(messages[start : start + 100]) for start in starts]
    return mean(bisect_right(range(1, 1000), PAYLOAD_BYTES, key=lambda size: len(pack(text[:size]))) for text in texts)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("messages", type=Path, help="a message a line, and more than 100 of them")
    messages = [line for line in parser.parse_args().messages.read_text("utf-8").split("\n") if line]

    def show(coder, pack, is_text=False):
        sizes = [len(pack(message)) for message in messages]
        times = {way: mean(airtime_ms(frame_bytes(size, is_text, way)) for size in sizes) for way in EXTRA_BYTES}
        print(
            f"{coder:<36} {8 * sum(sizes) / sum(map(len, messages)):5.2f} bits a character {mean(sizes):5.1f} bytes "
            f"{characters_in_a_packet(pack, messages):4.0f} characters a packet",
            *(f"{time:5.0f} ms {way}" for way, time in times.items()),
        )

    show("UTF-8", str.encode, is_text=True)
    show("Unishox2", lambda text: unishox2.compress(text)[0])
    for name in map(str, READY_MODELS):
        model = flashgram.load(name)
        show(f"{name}, bare", lambda text, model=model: model.pack(text, bare=True))
        show(f"{name}, framed", model.pack_framed)
        show(f"{name}, printable", model.pack_printable, is_text=True)


if __name__ == "__main__":
    main()
