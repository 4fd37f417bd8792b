"""The example sketches. Each says in one comment what it needs, and a library holds those that it can run."""

import json
import re
from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

from flashgram.boards import Board
from flashgram.firmware import firmware_files
from flashgram.fit.options import MIN_BUDGET
from flashgram.purposes import PURPOSES, purpose_of
from flashgram.render.sources import DEFAULT_NAME

NEEDS = re.compile(
    r"^// Needs: a model for (?P<purposes>[a-z, ]+); (?P<flash>\d+) bytes of flash beside it; "
    r"(?P<ram>\d+) bytes of RAM(?:; no (?P<boards>[\w -]+))?\.",
    re.MULTILINE,
)
"""Its flash was measured in the Arduino IDE, for an Uno, with the first of `FONTS` and no table of `SPELLINGS`."""
_CONSOLE_BYTES = 15_500
"""The flash that a purpose's console needs, unless that purpose has less code than the others."""
_ALL_SPELLINGS = re.compile(r"const char \*const SPELLINGS = fg_all_spellings;.*")


class Font(NamedTuple):
    name: str
    extra_bytes: int
    letters: str
    """Those that it has beyond ASCII, as a class of a regular expression."""


FONTS = (
    Font("u8g2_font_6x10_tf", 0, "\xa0-\xff"),
    Font("u8g2_font_6x10_tr", -1_020, ""),
    Font("u8g2_font_5x8_t_cyrillic", 20, "\u0401-\u044f\u0451-\u045f\u0490-\u0493"),
    Font("u8g2_font_unifont_t_greek", 1_800, "\u0370-\u03ff"),
    Font("u8g2_font_6x12_t_cyrillic", 2_700, "\u0400-\u0523"),
    Font("u8g2_font_6x12_te", 5_900, "\xa0-\u02bd"),
    Font("u8g2_font_unifont_t_vietnamese1", 2_300, "\xc0-\xffăđĩũơư\u1ea0-\u1ef9"),
    Font("u8g2_font_pxplustandynewtv_t_all", 7_500, "\xa0-\u017f\u0384-\u03ce\u0400-\u045f\u0490\u0491"),
)
"""U8g2's fonts of fixed width. Of two that suit a model equally, the earlier is taken."""


def example_sketch(example: str, name: str = DEFAULT_NAME) -> str:
    """For a model of this name. Every console is the sketch `Console` with another class."""
    source = "Console" if example.endswith("Console") else example
    sketch = firmware_files("examples", source)[f"{source}.ino"].decode()
    if source != example:
        purpose = next(purpose for purpose in PURPOSES.values() if example == purpose.console.SKETCH)
        needs = f"Needs: a model for {purpose.name.value}; {_CONSOLE_BYTES + min(purpose.extra_code.in_console, 0)}"
        sketch = re.sub(r"Needs: .*?; \d+", needs, sketch).replace("FlashgramConsole", f"Flashgram{example}")
    return sketch.replace(f"{DEFAULT_NAME}_model", f"{name}_model")


def console_sketch(image: bytes) -> bytes:
    """For a project, whose budget already leaves room for what it needs."""
    return re.sub(r"// Needs: .*\n", "", example_sketch(purpose_of(image).console.SKETCH)).encode()


def choose_examples(
    image: bytes, vocabulary: Sequence[str], board: Board, name: str
) -> tuple[dict[str, bytes], list[str]]:
    """The sketches by their paths in a library, and what to tell the user about them."""
    purpose, letters = purpose_of(image), "".join(vocabulary)
    files = (file.removesuffix(".ino") for file in firmware_files("examples") if file.endswith(".ino"))
    kept, notes = {}, []
    for example in sorted({*files, purpose.console.SKETCH}):
        sketch = example_sketch(example, name)
        needs = NEEDS.search(sketch)
        assert needs, f"{example} does not say what it needs"
        if purpose.name.value not in needs["purposes"]:
            continue
        left = board.flash_bytes - int(needs["flash"])
        if board.mcu == "atmega32u4":  # every sketch then holds the code for USB, which replaces the UART's
            left -= 2_300 if "Serial" in sketch else 3_100
        # For each variant of the sketch, the bytes that it leaves for a model. A size of 0 is one that is not known.
        rooms = {text: left - extra for text, extra in _variants(sketch, letters)}
        fitting = [text for text, room in rooms.items() if room >= len(image) or not board.flash_bytes]
        budget = max(rooms.values()) // 100 * 100
        if board.name in (needs["boards"] or "").split():
            notes.append(f"{example} is left out: the {board.title} has too few pins for it.")
        elif 0 < board.ram_bytes < int(needs["ram"]) or (not fitting and budget < MIN_BUDGET):
            notes.append(f"{example} is left out: it needs a larger --board.")
        elif not fitting:
            notes.append(f"{example} is left out: it fits beside a model of --budget {budget}, or on a larger --board.")
        else:
            kept[example] = fitting[0].encode()
    others = [kind.name.value for kind in PURPOSES.values() if kind is not purpose and kind.console.SKETCH != "Console"]
    kinds = (
        f"This library is fitted {purpose.name.phrase}. Other kinds, which have other examples, come with "
        f"{' or '.join(f'--for {other}' for other in others)}."
    )
    notes = [kinds, f"Its examples: {', '.join(kept) or 'none'}.", *(notes if board.has_console else ())]
    return {f"examples/{example}/{example}.ino": sketch for example, sketch in kept.items()}, notes


def _variants(sketch: str, letters: str) -> Iterator[tuple[str, int]]:
    """The sketch with each font and table of spellings that would do, best first, and the flash that they add."""
    fonts = _fonts_for(letters) if FONTS[0].name in sketch else FONTS[:1]
    tables = [("", 0)]
    if whole := _ALL_SPELLINGS.search(sketch):
        few = "".join(_spellings_for(letters))
        remark = "// To fit the flash, this has only the model's own letters. fg_all_spellings has all."
        line = f"{remark}\nconst char SPELLINGS[] FG_ROM = {json.dumps(few)};"
        tables = [(whole[0], len(_all_spellings().encode())), (line, len(few.encode()))]
    for font, (table, size) in product(fonts, tables):
        yield table.join(_ALL_SPELLINGS.split(sketch.replace(FONTS[0].name, font.name))), font.extra_bytes + size


def _fonts_for(letters: str) -> list[Font]:
    """Those that lack the fewest letters come first. Up to 1% counts as none. To save flash, 20% more will do."""
    lacking = {
        font: max(len(re.sub(f"[ -~{font.letters}]", "", letters)) / len(letters or " "), 0.01) for font in FONTS
    }
    return [font for font in sorted(FONTS, key=lacking.__getitem__) if lacking[font] <= min(lacking.values()) + 0.2]


def _all_spellings() -> str:
    """The table in fg_ascii.c, which also explains its form."""
    source = firmware_files("src", "kernel")["fg_ascii.c"].decode()
    return "".join(map(json.loads, re.findall(r'^    (".*")', source, re.MULTILINE)))


def _spellings_for(letters: str) -> Iterator[str]:
    """Those entries of the table that serve these letters or their capitals."""
    wanted, code, last = set(map(ord, letters + letters.upper())), 0, 0
    for first, spelling, repeats in re.findall(r"([^ -~]?)(\{.*?\}|.)([1-9]?)", _all_spellings()):
        code = ord(first) if first else code
        end = code + (int(repeats) * (2 if spelling.strip("{")[0].isupper() else 1) if repeats else 1)
        if wanted.intersection(range(code, end)):
            yield ("" if code == last else chr(code)) + spelling + repeats
            last = end
        code = end
