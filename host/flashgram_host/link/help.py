"""What each command of a console does. A board lists only their names, since explanations would cost flash."""

import re
import textwrap

from flashgram.purposes import PURPOSES

EXPLANATIONS = {
    "/next": ("TEXT", "The five likeliest words after TEXT"),
    "/suggest": ("TEXT", "Three ways to complete TEXT"),
    "/about": ("WORD", "Put WORD into each line from now on; without a word, stop"),
    "/width": ("N", "Write whole sentences of at most N characters; 0 is any length"),
    "/tries": ("N", "1 is plain sampling, word by word; above 48 it searches longer for a width"),
    "/keypad": ("TEXT KEYS", "The words for these phone keys after TEXT, as in: /keypad see 968"),
    "/learn": ("TEXT", "Remember the words of TEXT, up to 88 bytes of it at once, for later suggestions"),
    "/forget": ("", "Drop all that was learned"),
    "/pack": ("TEXT", "The packet for TEXT, in hex"),
    "/unpack": ("HEX", "The message in a packet"),
    "/seed": ("N", "Restart the random numbers; the same seed gives the same lines"),
    "/temp": ("T", "From 0, always the likeliest, to 10, wild; 1 is the model as it is"),
    "/topk": ("K", "Choose among the K likeliest words or phrases only; 0 is all"),
    "/length": ("N", "Cut a line off after N words and punctuation marks"),
    "/info": ("", "Which model this is"),
    "/sum": ("N", "The checksum of the model's first N bytes, to locate damage"),
    "/help": ("", "This list"),
    "/quit": ("", "End the chat, as Ctrl-D does"),
}


def listed_commands(reply: str) -> list[str]:
    """Those in a console's answer to /help, and the chat's own."""
    listed = [*re.findall(r"(?<!\S)/[a-z]+", reply), "/help", "/quit"]
    return list(dict.fromkeys([name for name in EXPLANATIONS if name in listed] + listed))


def explain_refusal(refusal: str, name: str, listed: list[str]) -> str:
    """A console has no room to explain a mistake. At most it gives the usage, as in "error: use /topk 0-8"."""
    if name in listed:
        return f"{refusal}. {EXPLANATIONS[name][1]}." if name in EXPLANATIONS else refusal
    for purpose in PURPOSES.values():
        if name in purpose.console.help().decode().split():
            return f"error: this console has no {name}. That of an export with --for {purpose.name.value} has."
    return refusal


def explain_commands(reply: str, columns: int) -> list[str]:
    rows = [(name, *EXPLANATIONS.get(name, ("", "A command of this board's own"))) for name in listed_commands(reply)]
    width = max(len(f"{name} {argument}  ") for name, argument, _ in rows)
    lines = []
    for name, argument, meaning in rows:
        usage = f"{name} {argument}".ljust(width)
        lines += textwrap.wrap(meaning, max(columns, 2 * width), initial_indent=usage, subsequent_indent=" " * width)
    return lines
