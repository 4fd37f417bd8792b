"""Fill the page's template. Of an export it takes only the model's image, and the credits for a public word list."""

import hashlib
import unicodedata
from base64 import b64encode
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined

from flashgram.boards import BAUD_RATE
from flashgram.errors import FlashgramError
from flashgram.exporting.page.key_labels import key_labels
from flashgram.exporting.render.credits import CREDITS_FILE
from flashgram.files import write_atomically
from flashgram.image.layout import CERTAIN, stored_checksum
from flashgram.image.levels import Level
from flashgram.image.purpose import PurposeName
from flashgram.jobs.outputs import check_output_file
from flashgram.loading import load_any
from flashgram.purposes import PURPOSES
from flashgram.runtime.model import ImageModel
from flashgram.runtime.reference.console import console
from flashgram.runtime.reference.kernel.lines import MAX_TEMPERATURE
from flashgram.runtime.reference.messages.packing import CHECK_BYTES, MAX_MESSAGE_BYTES
from flashgram.runtime.reference.writing.sentences import DEFAULT_TRIES, MOST_TRIES, MOST_WIDTH
from flashgram.text.corpus.tokenizer import normalize

DEFAULT_TITLE = "A very small language model"
MEMORY_BYTES = 1024
_HEAD = "<!doctype html>\n<!-- flashgram page -->\n"
_FILES = files("flashgram.exporting.page")


class SupplierTag(NamedTuple):
    """How the page names the table that supplied a word."""

    tag: str
    label: str
    meaning: str


_EXPLANATIONS = {
    Level.WORDS_AFTER_TWO_WORDS: ("3", "The word is listed after the last two words."),
    Level.WORDS_AFTER_WORD: ("2", "The word is listed after the last word."),
    Level.CLASSES_AFTER_WORD: ("cw", "Its class is listed after the last word."),
    Level.CLASSES_AFTER_TWO_CLASSES: ("c3", "Its class is listed after the last two classes."),
    Level.CLASSES_AFTER_CLASS: ("c2", "Its class is listed after the last class."),
    Level.ROOT: ("c1", "Its class is common anywhere."),
}
TABLES = (
    *(SupplierTag(_EXPLANATIONS[level][0], level.label, _EXPLANATIONS[level][1]) for level in Level),
    SupplierTag("u", "uniform", "No table lists it, but every word has a small chance."),
)


def write_page(export: Path, output: Path, title: str = "") -> int:
    """Returns the page's size in bytes."""
    model = load_any(export)
    if not isinstance(model, ImageModel):
        raise FlashgramError(f"{export} is a trained model, which no board runs. Give the folder of an export.")
    check_output_file(output, [], is_own_page, "a flashgram page")
    page = render_page(model, _FILES.joinpath("kernel.wasm").read_bytes(), title, _credits(export)).encode(
        errors="replace"
    )
    write_atomically(output, page)
    return len(page)


def is_own_page(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(2 * len(_HEAD)).replace(b"\r", b"").startswith(_HEAD.encode())


def render_page(model: ImageModel, kernel: bytes, title: str = "", credits: str = "") -> str:
    environment = Environment(
        loader=PackageLoader("flashgram.exporting.page"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    parts = PURPOSES[model.purpose].page_parts
    script = "\n".join(_text(f"scripts/{name}.js") for name in ("kernel", "elements", "serial", *parts, "start"))
    style = _text("templates/page.css")
    return _HEAD + environment.get_template("page.html.j2").render(
        title=title.strip() or DEFAULT_TITLE,
        credits=credits,
        model=model,
        parts=parts,
        tables=TABLES,
        key_labels=key_labels,
        most_temperature=MAX_TEMPERATURE // 100,
        tries=DEFAULT_TRIES if model.purpose is PurposeName.WRITING else 1,
        most_tries=MOST_TRIES,
        most_width=MOST_WIDTH,
        script=script,
        style=style,
        script_hash=_policy_hash(script),
        style_hash=_policy_hash(style),
        data=_data(model, kernel),
    )


def _credits(export: Path) -> str:
    """A page is shared without its export, so it must carry what the licence of the data asks for."""
    file = (export if export.is_dir() else export.parent) / CREDITS_FILE
    return file.read_text("utf-8-sig", errors="replace").strip() if file.is_file() else ""


def _data(model: ImageModel, kernel: bytes) -> dict[str, object]:
    """For the scripts."""
    return {
        "kernel": b64encode(kernel).decode(),
        "image": b64encode(model.image).decode(),
        "checksums": [model.checksum, stored_checksum(model.image)],  # a board may hold the model in either format
        "certain": CERTAIN,
        "tables": [table._asdict() for table in TABLES],
        "plainForms": None if model.reader.tokenized else _plain_forms(),
        "line": {"size": console.LINE_SIZE, "keptHead": console.KEPT_HEAD, "mostBlanks": console.MOST_BLANKS},
        "searches": 8,
        "memoryBytes": MEMORY_BYTES,
        "checkBytes": CHECK_BYTES,
        "longestMessage": MAX_MESSAGE_BYTES,
        "baudRate": BAUD_RATE,
    }


@cache
def _plain_forms() -> dict[str, str]:
    """What `normalize` does besides NFC, which browsers have."""
    forms = {character: normalize(character) for character in map(chr, range(0x10000))}
    return {character: form for character, form in forms.items() if form != unicodedata.normalize("NFC", character)}


def _text(name: str) -> str:
    return _FILES.joinpath(name).read_text("utf-8")


def _policy_hash(text: str) -> str:
    """With it, the page's content security policy admits this text and no other."""
    return f"sha256-{b64encode(hashlib.sha256(text.encode()).digest()).decode()}"
