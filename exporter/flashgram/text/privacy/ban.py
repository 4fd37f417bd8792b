"""Words and phrases that a model must not know."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache
from itertools import chain, islice
from pathlib import Path

import numpy as np
import regex

from flashgram.reporting import FlashgramError
from flashgram.text.corpus import GAP, UNKNOWN, Corpus, without_unused_words
from flashgram.text.decoding import read_lines
from flashgram.text.report import UnreadableError
from flashgram.text.tokenizer import UNSPACED_SCRIPTS, fold, normalize

_CURE = "Name a plain text file in UTF-8, with an entry on each line."
_RICH_TEXT = ("{\\rtf", "<!doctype", "<html", "<?xml", "%pdf")
_REMARK = regex.compile(r"(?<!\b\p{L})#.*")  # the sign in "C#" starts none
_BULLET = regex.compile(r"^\s*(?:[-*+•]|\d{1,3}[.)])\s+(?:\[.\] )?")
_BETWEEN_ENTRIES = regex.compile(r"[;\t，、；]|(?<!\d),|,(?!\d)")
_WRAPPING = " \"'“”„‘’«»*`[]"

# Entries and text are compared part by part. A part is a run of letters and digits, or any other single character
# but spaces and the signs that join words. So "red barn" is also found in "red-barn's".
_LETTER = rf"[[\p{{L}}\p{{N}}\p{{M}}\u00ad]--{UNSPACED_SCRIPTS}--[ʼ\ufe0f]]"
_PART = regex.compile(rf"(?V1){_LETTER}++|[^\s\-'’ʼ._/@,\ufe0f\p{{Cf}}]")
_REST_OF_WORD = rf"(?:[\-'’ʼ._]{_LETTER}++)*+"
_GAP_IN_WORD = regex.compile(rf"(?V1)(?:(?<!{_LETTER})(?:{_LETTER}++[\-'’ʼ._]){{1,8}})?{GAP}{_REST_OF_WORD}")


def read_entries(
    path: Path, kind: str = "ban list", may_be_empty: bool = False, whole_lines: bool = False
) -> list[str]:
    """The words and phrases of a list, as they are written there.

    A list is UTF-8 whatever --encoding says, since a garbled entry would ban nothing.
    """
    try:
        rows = list(read_lines(path))
    except UnreadableError as error:
        raise FlashgramError(f"The {kind} {path} {str(error).partition('. ')[0].rstrip('.')}. {_CURE}") from None
    if "".join(rows).lstrip().lower().startswith(_RICH_TEXT):
        raise FlashgramError(f"The {kind} {path} is rich text, HTML or PDF. {_CURE}")
    lines = [_BULLET.sub("", _REMARK.sub("", row)) for row in rows]
    entries = [entry for line in lines for entry in _entries_of(line, whole_lines)]
    entries = [entry for entry in entries if _keys(entry)]
    if not entries and not may_be_empty:
        raise FlashgramError(f"The {kind} {path} has no words. Write one on each line; a # starts a remark.")
    return entries


def _entries_of(line: str, whole_lines: bool) -> list[str]:
    """With `whole_lines`, commas belong to a phrase, unless they stand between three or more single words."""
    parts = _BETWEEN_ENTRIES.split(line)
    is_phrase = whole_lines and "\t" not in line and (len(parts) < 3 or any(part.split()[1:] for part in parts))
    return [part.strip().strip(_WRAPPING) for part in ([line] if is_phrase else parts)]


class BanList:
    """Puts a GAP in the place of each banned word or phrase, in any letter case, and keeps count."""

    def __init__(self, entries: Iterable[str]) -> None:
        self.count = 0
        self._entries = {entry: keys for entry in entries if (keys := _keys(entry))}
        self._phrases = set(self._entries.values())
        self._matched: set[tuple[str, ...]] = set()
        self._lengths: dict[str, set[int]] = defaultdict(set)  # of the phrases that start with each key
        for phrase in self._phrases:
            self._lengths[phrase[0]].add(len(phrase))
        self._longest = max(map(len, self._phrases), default=0)
        self.may_start_in_word = cache(lambda word: not self._lengths.keys().isdisjoint(_keys(word)))

    def __bool__(self) -> bool:
        return bool(self._phrases)

    @property
    def unmatched(self) -> list[str]:
        return [entry for entry, phrase in self._entries.items() if phrase not in self._matched]

    def applied(self, lines: Iterable[str]) -> Iterator[str]:
        """The same lines with gaps. A phrase may go on in the next line, as it does in wrapped text."""
        rest = iter(lines)
        if not self._phrases:
            yield from rest
            return
        window = list(islice(rest, self._longest - 1))
        for following in chain(rest, [""] * len(window)):
            window.append(following)
            if any(map(self.may_start_in_word, window[0].split())):
                window = self._with_gaps("\n".join(window), len(window[0])).split("\n")
            yield window.pop(0)

    def forbids(self, text: str) -> bool:
        return list(self.applied([text])) != [text]

    def _with_gaps(self, text: str, limit: int) -> str:
        """Delete the entries that start before `limit`, each with the rest of its word."""
        parts = list(_PART.finditer(text))
        keys = [_key(part[0]) for part in parts]
        kept, copied = [], 0
        for first, part in enumerate(parts):
            if part.start() >= limit:
                break
            found = {tuple(keys[first : first + length]) for length in self._lengths.get(keys[first], ())}
            if not (found := found & self._phrases):
                continue
            self._matched |= found
            self.count += part.start() >= copied
            end = max(copied, parts[first + max(map(len, found)) - 1].end())
            deleted = text[max(copied, part.start()) : end]
            kept += [text[copied : part.start()], "\n".join(GAP if row else "" for row in deleted.split("\n"))]
            copied = end
        return _GAP_IN_WORD.sub(GAP, "".join([*kept, text[copied:]])) if kept else text


def without_mentions(corpus: Corpus, bans: BanList) -> Corpus:
    """Deletes the secrets that a label gave away in one place from wherever else they stand."""
    if not bans:
        return corpus
    is_suspect = np.array(list(map(bans.may_start_in_word, corpus.words)))
    edges = corpus.line_edges
    tokens, typed = corpus.tokens.copy(), corpus.lines and list(corpus.lines)
    for line in np.unique(edges.searchsorted(np.flatnonzero(is_suspect[tokens]), "right") - 1).tolist():
        ids = tokens[edges[line] : edges[line + 1] - 1]
        ids[[GAP in word for word in bans.applied(corpus.words[word] for word in ids)]] = UNKNOWN
        if typed:
            [typed[line]] = bans.applied([typed[line]])
    return without_unused_words(replace(corpus, tokens=tokens, lines=typed))


def _keys(text: str) -> tuple[str, ...]:
    return (text.lower(),) if text.isascii() and text.isalnum() else tuple(map(_key, _PART.findall(text)))


def _key(part: str) -> str:
    """The same for STRASSE and Straße, and for IŞIK and ışık."""
    return fold(normalize(part)).casefold().replace("ı", "i")
