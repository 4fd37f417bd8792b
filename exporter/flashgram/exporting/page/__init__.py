"""A model in one web page. Of an export it takes only what the ES module holds: the image and its credits."""

import hashlib
import re
from base64 import b64encode
from collections.abc import Iterable
from pathlib import Path

from flashgram.api import Name, check_output_file, has_head, templates_of
from flashgram.boards import BAUD_RATE
from flashgram.disk import write_atomically
from flashgram.exporting.module import render_module
from flashgram.image.layout import CLASS_LEVELS, MAX_WORD_BYTES, Level, PurposeName, stored_checksum
from flashgram.image.letters import plain_letter
from flashgram.loading import credits_of, load_export
from flashgram.model import LanguageModel
from flashgram.ready import ready_model_of
from flashgram.reference.typing.matching import PHONE_KEYS
from flashgram.runtime.model import ImageModel

DEFAULT_TITLE = "A very small language model"
MEMORY_BYTES = 1024
_HEAD = "<!doctype html>\n<!-- flashgram page -->\n"
_PARTS = {
    PurposeName.TYPING: ["keypad", "writing"],
    PurposeName.MESSAGES: ["packing", "keypad", "writing"],
    PurposeName.ANSWERS: ["answers"],
}
"""Each part has a template and a script of its name."""
_LATIN = "'-abcdefghijklmnopqrstuvwxyz"
_OTHER_ALPHABETS = ("абвгдежзийклмнопрстуфхцчшщъыьэюя", "αβγδεζηθικλμνξοπρστυφχψω")
_MARKS = {".": "full stop", ",": "comma", "?": "question mark", "!": "exclamation mark", ":": "colon", ";": "semicolon"}
TABLES = {
    Level.WORDS_AFTER_TWO_WORDS.label: ("3", "The word is listed after the last two words."),
    Level.WORDS_AFTER_WORD.label: ("2", "The word is listed after the last word."),
    Level.CLASSES_AFTER_WORD.label: ("cw", "Its class is listed after the last word."),
    Level.CLASSES_AFTER_TWO_CLASSES.label: ("c3", "Its class is listed after the last two classes."),
    Level.CLASSES_AFTER_CLASS.label: ("c2", "Its class is listed after the last class."),
    Level.ROOT.label: ("c1", "Its class is common anywhere."),
    "uniform": ("u", "No table lists it, but every word has a small chance."),
}
"""For each table that may supply a word, the tag that the page puts under the word, and what the tag means."""


def page(model: LanguageModel | Name, output: Name, title: str = "") -> Path:
    """Write an export or a ready-made model as one web page."""
    loaded = load_export(model)
    check_output_file(Path(output), [], is_own_page, "a flashgram page")
    write_atomically(Path(output), render_page(loaded, title).encode(errors="replace"))
    return Path(output)


def is_own_page(path: Path) -> bool:
    return has_head(path, _HEAD)


def render_page(model: ImageModel, title: str = "") -> str:
    credits = credits_of(model.stored, model.file)
    parts = [*_PARTS.get(model.purpose, ["writing"]), "board"]
    settings = {
        "checksums": [model.checksum, stored_checksum(model.image)],  # a board may hold it in either format
        "tags": {label: tag for label, (tag, _) in TABLES.items()},
        "markNames": list(_MARKS.items()),
        "memoryBytes": MEMORY_BYTES,
        "longestWord": MAX_WORD_BYTES,
        "baudRate": BAUD_RATE,
    }
    lacking = [level.label for level in CLASS_LEVELS if level.order > 1 and model.purpose is PurposeName.PLAIN]
    template = templates_of("flashgram.exporting.page").get_template("page.html.j2")
    return _HEAD + template.render(
        title=title.strip() or DEFAULT_TITLE,
        credits=credits,
        model=model,
        ready=ready_model_of(model.image),
        parts=parts,
        tables={label: table for label, table in TABLES.items() if label not in lacking},
        module=render_module(model, credits),
        settings=settings,
        keypad_keys=keypad_keys,
        policy_hash=_policy_hash,
        read=lambda name: (Path(__file__).parent / name).read_text("utf-8"),
    )


def keypad_keys(words: Iterable[str]) -> dict[str, tuple[list[str], str]]:
    """For each of the keys 1 to 9, its label with a row for each alphabet, and every character that it can spell.

    An alphabet is shown if a word has three of its letters in a row. Fewer are symbols, such as Ω in English notes.
    """
    text = " ".join(words).lower()
    alphabets = [_LATIN, *(alphabet for alphabet in _OTHER_ALPHABETS if re.search(f"[{alphabet}]{{3}}", text))]
    letters = sorted({*filter(str.isalpha, set(text)), *"".join(alphabets)})
    return {key: ([_on_key(key, row) for row in alphabets], _on_key(key, letters) + key) for key in "123456789"}


def _on_key(key: str, letters: Iterable[str]) -> str:
    return "".join(letter for letter in letters if PHONE_KEYS[plain_letter(letter) or ord(letter)] == ord(key))


def _policy_hash(text: str) -> str:
    """With it, the page's content security policy admits this text and no other."""
    return f"sha256-{b64encode(hashlib.sha256(text.encode()).digest()).decode()}"
