"""Whether a built sketch leaves the library enough RAM. If not, the stack overwrites its variables."""

from flashgram.boards import Board
from flashgram.image.layout import MAGIC
from flashgram_host.build.pio import Firmware

STACK_BYTES = 450
"""What the library's deepest calls take on an AVR, with an interrupt on top. Writing takes about 300."""
_U8G2_STACK_BYTES = 150
"""A display for U8g2 holds its text, and showSentence() makes a copy of it."""
_FRAME_BUFFER_BYTES = 1024


def lack_of_ram(board: Board, firmware: Firmware) -> str | None:
    """Cause and cure, if RAM is short."""
    if not board.ram_bytes or not firmware.elf.is_file():
        return None
    program = firmware.elf.read_bytes()  # it holds the model, and the names of all that was linked
    if MAGIC not in program:
        return None
    left, needed = board.ram_bytes - firmware.ram_bytes, STACK_BYTES
    cure = "Shrink your arrays, put texts in F(), or take a board with more RAM."
    if b"u8g2_" in program:
        needed += _U8G2_STACK_BYTES
    if b"Adafruit_SSD1306" in program:
        left = max(left - _FRAME_BUFFER_BYTES, 0)
        cure = f"That counts the {_FRAME_BUFFER_BYTES:,} that Adafruit_SSD1306 takes at 128x64; U8g2 takes fewer."
    if left >= needed:
        return None
    return (
        f"this sketch leaves {left:,} bytes of RAM, and flashgram needs up to {needed} for its stack, "
        f"so it may hang or print nothing. {cure}"
    )
