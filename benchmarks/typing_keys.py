"""Keys needed to type messages, by letters and on a phone's keypad: typing_keys.py MODEL MESSAGES [MEMORY ...]

MESSAGES has one message a line, and a blank line between senders. Each sender starts with an empty memory, which learns
a message once it is typed. Words of the letters a to z and inner apostrophes count, each with its space; capitals are
free. Three words are on offer before each key, and one key takes one. A word that is never offered is typed in full;
on the keypad its keys are pressed in vain, and it is then spelled by multi-tap.
"""

import re
import sys
from collections import Counter
from itertools import pairwise
from pathlib import Path

import flashgram

OFFERED = 3
WORD = re.compile(r"(?<!\w) [a-z]+ (?: ' [a-z]+ )* (?!\w)", re.IGNORECASE | re.VERBOSE)
LAYOUT = ["1.,'", "2abc", "3def", "4ghi", "5jkl", "6mno", "7pqrs", "8tuv", "9wxyz"]
KEY_OF = {letter: key[0] for key in LAYOUT for letter in key[1:]}
PRESSES = {letter: key.index(letter) for key in LAYOUT for letter in key[1:]}


def multi_tap(word):
    """One more key parts two letters of the same key."""
    return sum(map(PRESSES.get, word)) + sum(KEY_OF[a] == KEY_OF[b] for a, b in pairwise(word)) + 1


def keys_to_take(word, offers_after_each_key, otherwise):
    for typed, offers in enumerate(offers_after_each_key):
        if word in (offer.word.lower() for offer in offers):
            return typed + 1
    return otherwise


def keys_for(model, before, word):
    beginnings = [word[:typed] for typed in range(len(word) + 1)]
    by_letters = (model.suggest(before + begun, OFFERED) for begun in beginnings)
    by_keys = (model.keypad(before, "".join(map(KEY_OF.get, begun)), OFFERED) for begun in beginnings)
    return {
        "characters": len(word) + 1,
        "letters": keys_to_take(word, by_letters, len(word) + 1),
        "keypad": keys_to_take(word, by_keys, len(word) + multi_tap(word)),
        "multi-tap": multi_tap(word),
    }


def type_all(model, senders):
    keys = Counter()
    for sender in senders:
        model.forget()
        for message in sender.splitlines():
            for match in WORD.finditer(message):
                if match[0].isascii():
                    keys.update(keys_for(model, message[: match.start()] + " ", match[0].lower()))
            model.learn(message)
    return keys


if __name__ == "__main__":
    path, messages, *memories = sys.argv[1:]
    senders = Path(messages).read_text("utf-8").split("\n\n")
    print("| Memory | Keys saved | Keypad, keys a character | Multi-tap |\n| --- | --- | --- | --- |")
    for memory in map(int, memories or (0, 1024)):
        keys = type_all(flashgram.load(path, memory=memory), senders)
        letters, keypad, tapped = (keys[way] / keys["characters"] for way in ("letters", "keypad", "multi-tap"))
        print(f"| {memory:,} | {1 - letters:.1%} | {keypad:.3f} | {tapped:.3f} |", flush=True)
