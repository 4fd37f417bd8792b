"""Keys needed to type messages, by letters, keypad and joystick: typing_keys.py MODEL MESSAGES [MEMORY ...]

MESSAGES has one message a line, and a blank line between senders. Each sender starts with an empty memory, which learns
a message once it is typed. Words of the letters a to z and inner apostrophes count, each with its space; capitals are
free. Three words are on offer before each key, and one key takes one. A word that is never offered is typed in full;
on the keypad its keys are pressed in vain, and it is then spelled by multi-tap, with each key's letters in the order of
`next_letters`. With a joystick no words are offered, and a letter or space costs its place in that order.
"""

import re
import sys
from collections import Counter
from itertools import pairwise, repeat
from pathlib import Path

import flashgram

OFFERED = 3
WAYS = ("letters", "keypad", "multi-tap", "joystick")
WORD = re.compile(r"(?<!\w) [a-z]+ (?: ' [a-z]+ )* (?!\w)", re.IGNORECASE | re.VERBOSE)
LAYOUT = ["1.,'", "2abc", "3def", "4ghi", "5jkl", "6mno", "7pqrs", "8tuv", "9wxyz"]
KEY_OF = {letter: key[0] for key in LAYOUT for letter in key[1:]}


def multi_tap(word, orders):
    """Each letter has its own order of all letters. One more key parts two letters of the same key."""
    presses = sum(
        [other for other in order if KEY_OF.get(other) == KEY_OF[letter]].index(letter) + 1
        for letter, order in zip(word, orders, strict=False)
    )
    return presses + sum(KEY_OF[a] == KEY_OF[b] for a, b in pairwise(word)) + 1


def order_after(model, text):
    return list(dict.fromkeys([*(offer.word for offer in model.next_letters(text)), " ", *KEY_OF]))


def keys_to_take(word, offers_after_each_key, otherwise):
    for typed, offers in enumerate(offers_after_each_key):
        if word in (offer.word.lower() for offer in offers):
            return typed + 1
    return otherwise


def keys_for(model, before, word):
    beginnings = [word[:typed] for typed in range(len(word) + 1)]
    by_letters = (model.suggest(before + begun, OFFERED) for begun in beginnings)
    by_keys = (model.keypad(before, "".join(map(KEY_OF.get, begun)), OFFERED) for begun in beginnings)
    orders = [order_after(model, before + begun) for begun in beginnings]
    return {
        "characters": len(word) + 1,
        "letters": keys_to_take(word, by_letters, len(word) + 1),
        "keypad": keys_to_take(word, by_keys, len(word) + multi_tap(word, orders)),
        "multi-tap": multi_tap(word, repeat(KEY_OF)),
        "joystick": sum(order.index(letter) + 1 for letter, order in zip(f"{word} ", orders, strict=True)),
    }


def type_all(model, senders):
    keys = Counter()
    for sender in senders:
        model.forget()
        for message in sender.splitlines():
            for match in WORD.finditer(message):
                if match[0].isascii():
                    keys.update(keys_for(model, message[: match.start()] + " ", match[0].lower()))
            if model.memory:
                model.learn(message)
    return keys


if __name__ == "__main__":
    path, messages, *memories = sys.argv[1:]
    senders = Path(messages).read_text("utf-8").split("\n\n")
    print("| Memory | Keys saved | Keypad, keys a character | Plain multi-tap | Joystick, steps a character |")
    print("| --- | --- | --- | --- | --- |")
    for memory in map(int, memories or (0, 1024)):
        keys = type_all(flashgram.load(path, memory=memory), senders)
        letters, keypad, tapped, steps = (keys[way] / keys["characters"] for way in WAYS)
        print(f"| {memory:,} | {1 - letters:.1%} | {keypad:.3f} | {tapped:.3f} | {steps:.2f} |", flush=True)
