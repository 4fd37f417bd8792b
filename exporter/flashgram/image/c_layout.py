"""The format's constants in C: `python -m flashgram.image.c_layout > firmware/src/fg_layout.h`."""

from collections.abc import Mapping
from enum import Enum

from flashgram.image import layout
from flashgram.image.asking_words import NO_KEYWORD, OPTIONAL, Asking
from flashgram.image.levels import WORD_LEVELS, Level
from flashgram.image.purpose import PurposeName
from flashgram.text.corpus.prose import Role
from flashgram.text.corpus.tokenizer import Kind

_ROLE_BITS = ("CAPITALS", "FIRST_LANGUAGE", "SECOND_LANGUAGE")
_CONSTANTS = (
    *("UNKNOWN_WORD", "FIRST_WORD_CLASS", "STOP_KEY", "SPELLING_RUN", "MAX_WORD_BYTES", "FLIP_FIRST", "SKIP_MARK"),
    *("NO_PIECE", "LETTER_BYTES", "CHECKSUM_BYTES", "OLDEST_ON_A_BOARD", "PHRASE_TOKENS", "UNKNOWN_CONTEXTS"),
    *("FURTHER_SENTENCE", "FIRST_SENTENCE", "FIRST_NAME_TAG", "FLIP_SPACE", "FLIP_CAPITAL"),
)


def c_layout() -> str:
    levels = {level.name: place for place, level in enumerate(Level)}
    entries = {f"{level.lists.name}_ENTRY": level.entry_bytes for level in Level}
    roles = {name: bit for name, bit in _values(Role).items() if bit}
    enums = [
        _enum("fg_header", "FG_AT_", _values(layout.Header)),
        _enum("fg_block", "FG_IN_", _values(layout.Block)),
        _enum("fg_section_name", "FG_", _values(layout.Section)),
        _enum("fg_asking", "FG_", _values(Asking) | {"OPTIONAL": OPTIONAL.value, "NO_KEYWORD": NO_KEYWORD.value}),
        _enum("fg_level", "FG_", levels | {"LEVELS": len(Level), "WORD_LEVELS": len(WORD_LEVELS)}),
        _enum("fg_role", "FG_", roles | {name: getattr(layout, name) for name in _ROLE_BITS}),
        _enum("fg_kind", "FG_", _values(Kind)),
        _enum("fg_purpose", "FG_FOR_", {purpose.name: place for place, purpose in enumerate(PurposeName)}),
        _enum("fg_constant", "FG_", entries | {name: getattr(layout, name) for name in _CONSTANTS}),
    ]
    return (
        "/* Where things lie in an image. Written by `python -m flashgram.image.c_layout`, so do not edit it. */\n"
        f"#ifndef FG_LAYOUT_H\n#define FG_LAYOUT_H\n\n#define FG_FORMAT_VERSION {layout.FORMAT_VERSION}\n\n"
        + "\n".join(enums)
        + "\n#endif\n"
    )


def _values(members: type[Enum]) -> dict[str, int]:
    return {name: member.value for name, member in members.__members__.items()}


def _enum(name: str, prefix: str, values: Mapping[str, int]) -> str:
    return f"enum {name} {{\n" + ",\n".join(f"    {prefix}{key} = {value}" for key, value in values.items()) + "\n};\n"


if __name__ == "__main__":
    print(c_layout(), end="")
