"""Simulated cycles on an Uno for three words and for the next letters: typing_cycles.py MODEL MESSAGES

MODEL is an export of up to about 16,000 bytes. MESSAGES has one message a line. The first of them fill a memory of
1,024 bytes, and the next are typed.
"""

import sys
from itertools import accumulate
from pathlib import Path

import flashgram
from timed_sketch import flash_texts, print_timings

UNTIMED_BYTES, TIMED_BYTES, LONGEST_MESSAGE = 3500, 600, 160


def sketch_for(path):
    messages = [line for line in Path(path).read_bytes().splitlines() if 0 < len(line) <= LONGEST_MESSAGE]
    ends = accumulate(len(message) + 1 for message in messages)
    used = [line.decode() for line, end in zip(messages, ends, strict=True) if end < UNTIMED_BYTES + TIMED_BYTES]
    code = Path(__file__).with_suffix(".cpp").read_text()
    return f"{flash_texts(MESSAGES=used)}const uint16_t UNTIMED_BYTES = {UNTIMED_BYTES};\n{code}"


if __name__ == "__main__":
    print_timings(flashgram.load(sys.argv[1]), sketch_for(sys.argv[2]))
