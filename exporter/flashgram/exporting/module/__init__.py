"""A model as one ES module for Node and browsers: the kernel, the image and its credits, and nothing else."""

import json
from base64 import b64encode
from pathlib import Path

from flashgram.api import Name, check_output_file, has_head
from flashgram.disk import write_atomically
from flashgram.firmware import kernel_notice
from flashgram.image.layout import CERTAIN
from flashgram.loading import credits_of, load_export
from flashgram.model import LanguageModel
from flashgram.reporting import FlashgramError
from flashgram.runtime.model import FAILURES, LIMITS, MEMORY_BYTES, MOST_GUESSES, ImageModel
from flashgram.runtime.scoring import TABLES
from flashgram.runtime.wasm.kernel import KERNEL
from flashgram.text.tokenizer import PLAIN_FORMS, Splitting, normalize

_HEAD = "// A flashgram module."
_TYPES_HEAD = "// The types of a module that `flashgram module` wrote."
_TYPES_SUFFIXES = {".mjs": ".d.mts", ".js": ".d.ts"}


def module(model: LanguageModel | Name, output: Name) -> Path:
    """Write an export or a ready-made model as one ES module, and its type declarations beside it."""
    loaded, script = load_export(model), Path(output)
    credits = credits_of(loaded.stored, loaded.file)
    if script.suffix not in _TYPES_SUFFIXES:
        raise FlashgramError(f"{script} is no name for an ES module. Give -o a name that ends in .mjs.")
    types = script.with_suffix(_TYPES_SUFFIXES[script.suffix])  # where TypeScript and editors look
    for path in (script, types):
        check_output_file(path, [], is_own_module, "part of a flashgram module")
    notices = "".join(f"//! {line}\n" for line in credits)  # bundlers keep comments that begin so
    write_atomically(types, _text("model.d.mts").encode())
    write_atomically(script, f"{_HEAD}\n{notices}\n{render_module(loaded, credits)}".encode())
    return script


def is_own_module(path: Path) -> bool:
    return has_head(path, _HEAD) or has_head(path, _TYPES_HEAD)


def render_module(model: ImageModel, credits: list[str]) -> str:
    """The module's text. Its data is escaped, so that it can also stand inside a page's <script>."""
    plain_forms = {chr(code): normalize(chr(code)) for code in PLAIN_FORMS}  # JavaScript does the rest of `normalize`
    data = {
        "credits": "\n".join(credits),
        "purpose": model.purpose.value,
        "tries": model.default_tries,
        "limits": LIMITS,
        "certain": CERTAIN,
        "mostGuesses": MOST_GUESSES,
        "memoryBytes": MEMORY_BYTES,
        "tables": TABLES,
        "plainForms": None if model.splitting is Splitting.TOKENIZED else plain_forms,
        "failures": FAILURES,
        "image": b64encode(model.image).decode(),
        "kernel": b64encode(KERNEL.read_bytes()).decode(),
    }
    escaped = json.dumps(data).replace("<", "\\u003c")
    return "\n".join([f"/*! {kernel_notice()}*/\n\nconst DATA = {escaped};\n", _text("kernel.js"), _text("model.js")])


def _text(name: str) -> str:
    return Path(__file__).with_name(name).read_text("utf-8")
