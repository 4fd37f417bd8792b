"""The example sketches. Each says in one comment what it needs, and a library holds those that it can run."""

import re

from flashgram.boards import Board
from flashgram.exporting.render.sources import DEFAULT_NAME, example_sketch
from flashgram.firmware import firmware_files
from flashgram.purposes import purpose_of

NEEDS = re.compile(
    r"^// Needs: (?:any model|a model for (?P<purposes>[a-z, ]+)); "
    r"(?P<flash>\d+) bytes of flash beside it; (?P<ram>\d+) bytes of RAM\.",
    re.MULTILINE,
)


def console_sketch(image: bytes) -> bytes:
    """The sketch with the console for the model's purpose."""
    return example_sketch(purpose_of(image).console.SKETCH, DEFAULT_NAME)


def runnable_examples(image: bytes, board: Board, name: str) -> dict[str, bytes]:
    """By their paths in a library, for a model of this name."""
    examples = (file.removesuffix(".ino") for file in firmware_files("examples") if file.endswith(".ino"))
    sketches = {f"examples/{example}/{example}.ino": example_sketch(example, name) for example in examples}
    return {path: sketch for path, sketch in sketches.items() if _can_run(sketch.decode(), image, board)}


def _can_run(sketch: str, image: bytes, board: Board) -> bool:
    if not (needs := NEEDS.search(sketch)):
        return True
    suits_model = not needs["purposes"] or purpose_of(image).name.value in needs["purposes"]
    lacks_flash = 0 < board.flash_bytes < len(image) + int(needs["flash"])  # 0 is a size that is not known
    lacks_ram = 0 < board.ram_bytes < int(needs["ram"])
    lacks_pins = "FLASHGRAM_HAS_KEYPAD_PINS" in sketch and not board.has_keypad_pins
    return suits_model and not (lacks_flash or lacks_ram or lacks_pins)
