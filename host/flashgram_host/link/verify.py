"""Compare a board with the Python reference: first the model in its flash, then what it answers."""

import random
from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple

from flashgram import FlashgramError
from flashgram.image import layout
from flashgram.image.reader import open_image
from flashgram.purposes import PURPOSES, purpose_of
from flashgram.reference.console import Console
from flashgram.reporting import Progress, silent
from flashgram.runtime.model import ImageModel
from flashgram_host.link.connection import LINE_END, OFF_TOPIC, READY, Link

_FLASH_AGAIN = "Run `flashgram flash DIR`."
_ODD_WORDS = ("xqzzy", "Größe", "ÉTÉ", "ΟΔΟΣ", "日本語", "🙂", "don't", "3.14", "1,000", "...", '"', "(", ">", "\t", "")


class Agreement(NamedTuple):
    replies: int
    words: int


def check_model(link: Link, model: ImageModel) -> None:
    """Raise unless the board holds this very model."""
    found, image, board = link.identity, model.stored, f"the board on {link.name}"
    if not found.damaged and (found.checksum, found.size) == (model.checksum, len(image)):
        return
    if found.size != len(image):
        raise FlashgramError(f"{board} runs another model, of {found.size:,} bytes, not {len(image):,}. {_FLASH_AGAIN}")
    state = "holds a damaged model" if found.damaged else "runs another model"

    def differs_up_to(offset: int) -> bool:
        return link.ask(b"/sum %d" % (offset + 1)).strip() != b"%d" % layout.checksum(image[: offset + 1])

    offset = bisect_left(range(len(image)), True, key=differs_up_to)
    if offset == len(image):
        raise FlashgramError(f"{board} has this model, but a kernel that refuses it. Export again into a new folder.")
    place = f", in {open_image(image).part_at(offset)}" if image == model.image else ""
    raise FlashgramError(f"{board} {state}: it first differs at byte {offset}{place}. {_FLASH_AGAIN}")


def verify(link: Link, model: ImageModel, words: int, seed: int = 1, progress: Progress = silent) -> Agreement:
    """Send board and reference the same lines until they have written so many words, and raise at a difference."""
    check_model(link, model)
    # A sketch may run another console than that of its model's purpose. Its help tells which.
    by_help = {purpose.console.help(): purpose.console for purpose in PURPOSES.values()}
    shown = link.ask(b"/help").replace(LINE_END, b"\n")
    reference = by_help.get(shown, purpose_of(model.image).console)(model.image)
    for setting in reference.RESET_LINES:  # a board that does not reset when its port opens may have any others
        link.ask(setting.encode())
    settings = {setting.split()[0]: setting for setting in reference.RESET_LINES}
    written = 0
    for replies, line in enumerate(_lines(model, reference, random.Random(seed)), 1):
        actual, expected = link.ask(line.encode()), reference.feed(f"{line}\n".encode()).removesuffix(READY)
        if actual != expected:
            at = next(at for at in range(len(actual) + 1) if actual[at : at + 1] != expected[at : at + 1])
            ours, theirs = (reply[max(0, at - 30) : at + 30].decode(errors="replace") for reply in (expected, actual))
            raise FlashgramError(
                f"reply {replies} differs at byte {at}. The line was {line!r}, after {', '.join(settings.values())}.\n"
                f"  board:     {theirs!r}\n  reference: {ours!r}\nIf another version of flashgram made this firmware, "
                "run `flashgram export DIR/model.bin -o DIR`, and flash it."
            )
        if not line.startswith("/"):
            written += len(actual.removeprefix(OFF_TOPIC).partition(LINE_END)[0].split())
        elif line.split()[0] in settings:
            settings[line.split()[0]] = line
        progress("Comparing", min(written, words), words)
        if written >= words or replies > 1000 + 10 * written:  # a model of a few words may write next to nothing
            break
    for setting in reference.RESET_LINES:
        link.ask(setting.encode())
    return Agreement(replies, written)


def _lines(model: ImageModel, console: Console, chance: random.Random) -> Iterator[str]:
    """Random prompts under every command and setting, without end. Settings that slow a board get fewer prompts."""

    def word() -> str:
        known = chance.choice(model.words)
        return chance.choice(
            (known, known, known, known.upper(), known.title(), f"{known},", chance.choice(_ODD_WORDS))
        )

    def prompt() -> str:
        text = " ".join(word() for _ in range(chance.choice((0, 0, 1, 1, 2, 2, 3, 5, 20))))
        return f" {text}" if text.startswith("/") else text

    while True:
        yield f"/seed {chance.getrandbits(32)}"
        yield from (f"/next {prompt()}", f"/suggest {prompt()} {word()[: chance.randrange(4)]}")
        yield from console.trial_lines(chance, prompt)
        yield from ("/length 6", "/temp 0", prompt(), "/temp 1", f"/topk {chance.randint(1, 8)}", prompt(), "/topk 0")
        for temperature in (1, chance.randint(1, 99) / 100, 1, chance.randint(101, 400) / 100):
            yield from (f"/temp {temperature}", f"/length {chance.choice((20, 60, 60, 255))}")
            yield from (prompt() for _ in range(50 if temperature == 1 else 10))
