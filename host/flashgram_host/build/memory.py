"""Whether a built sketch leaves the library enough RAM. If not, the stack overwrites its variables."""

from flashgram.boards import Board
from flashgram_host.build.pio import Firmware

STACK_BYTES = 500
"""No call of the library takes more on an AVR, interrupts included. Plain sampling alone takes about half."""
_FRAME_BUFFER_BYTES = 1024


def lack_of_ram(board: Board, firmware: Firmware) -> str | None:
    """Cause and cure, if RAM is short."""
    if not board.ram_bytes or not firmware.elf.is_file():
        return None
    program = firmware.elf.read_bytes()  # it holds the names of all that was linked
    has_frame_buffer = b"_ZTV16Adafruit_SSD1306" in program
    left = board.ram_bytes - firmware.ram_bytes - has_frame_buffer * _FRAME_BUFFER_BYTES
    if left >= STACK_BYTES or b"fg_checksum" not in program:
        return None
    cure = (
        f"That counts the {_FRAME_BUFFER_BYTES:,} that Adafruit_SSD1306 takes for 128x64 pixels; U8g2 needs far fewer."
        if has_frame_buffer
        else "Shrink your arrays, put texts in F(), or take a board with more RAM."
    )
    return (
        f"this sketch leaves {max(left, 0):,} bytes of RAM, and flashgram needs up to {STACK_BYTES} for its stack, "
        f"so it may hang or print nothing. {cure}"
    )
