"""What all chats share: their members' names are taken out of the messages too."""

from collections import Counter
from collections.abc import Iterable, Iterator

import regex

from flashgram.text.corpus.corpus import GAP
from flashgram.text.corpus.tokenizer import UNSPACED_SCRIPTS, without_invisible

_WORD = regex.compile(r"\p{L}[\p{L}\p{M}]*+")
_UNSPACED_NAME = regex.compile(rf"{UNSPACED_SCRIPTS}{{2,}}")
_SHORTEST_NAME = 2


def without_names(messages: Iterable[str], members: Iterable[str]) -> Iterator[str]:
    """Each line of each message, with a GAP for each word of a member's name.

    A name that is mostly written small may be a common word, as Will is. Then only its capitalized uses go.
    """
    lines = [line for message in messages for line in without_invisible(message).split("\n")]
    everyone = without_invisible(" ".join(set(members)))
    names = {word.casefold() for word in _WORD.findall(everyone) if len(word) >= _SHORTEST_NAME}
    unspaced = sorted(set(_UNSPACED_NAME.findall(everyone)), key=lambda name: (-len(name), name))
    uses = Counter(word for line in lines for word in _WORD.findall(line))
    private = {
        word
        for word in uses
        if word.casefold() in names and (not word.islower() or uses[word] <= uses[word.capitalize()])
    }
    for line in lines:
        if not private.isdisjoint(_WORD.findall(line)):
            line = _WORD.sub(lambda word: GAP if word[0] in private else word[0], line)
        for name in () if line.isascii() else unspaced:
            line = line.replace(name, GAP)
        yield line
