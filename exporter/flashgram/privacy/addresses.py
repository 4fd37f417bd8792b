"""Keep addresses, paths and keys out of a model, whatever kind of text holds them."""

import re
from functools import lru_cache
from itertools import pairwise

import regex

from flashgram.corpus.corpus import GAP
from flashgram.corpus.tokenizer import UNSPACED_SCRIPTS
from flashgram.privacy.passwords import without_secrets

LONGEST_WORD = 64
_SHORTEST_KEY = 12

_STOP = rf"\s<>\"“”«»{GAP}，。、；：！？（）「」【】"
_SEGMENT = rf"[^{_STOP}\\/]++"
_LITTLE_WORD = "a|and|as|for|in|is|on|or|the|to|with|das|der|die|für|ist|mit|oder|und"  # a sentence goes on
_URL = regex.compile(
    rf"(?:(?<![a-z0-9+.-])[a-z0-9+.-]++://|\bwww\.|\b(?:mailto|tel|sms|data|magnet|doi|urn|geo|file|javascript):(?=\S))"
    rf"(?:[^{_STOP}()]|\([^{_STOP}()]*+\))*(?<![.,;:!?'])",
    regex.IGNORECASE,
)
_PATH = regex.compile(  # a folder's name may hold spaces, and so may a file's if it has an extension
    rf"(?<![\w/\\.~+{GAP})])(?:[A-Za-z]:[\\/]|\\\\(?=\w)|(?:~|\.\.?|%\w++%|\$[A-Z]\w++)[\\/]|/(?=\w{_SEGMENT}/))"
    rf"(?:{_SEGMENT}(?:(?<![.,;]) {_SEGMENT}){{0,3}}\\++"
    rf"|{_SEGMENT}(?:(?<![.,;]) (?!(?:{_LITTLE_WORD}) ){_SEGMENT}){{0,3}}/++)*+"
    rf"(?:[\w-]++(?: [\w-]++){{1,3}}\.[a-z]\w{{1,4}}\b|[^{_STOP}()]*(?<![.,;:!?]))"
)
_SPELLED_ADDRESS = regex.compile(  # ada [at] example [dot] org
    r"\{[\w., -]{1,200}\}@[\w.-]*\w"  # {ada,bob}@example.org
    r"|(?<![\w.+-])[\w.+-]++(?: ?[\[({]at[\])}] ?| @ (?=[\w-]++\.[a-z]{2})| at (?=[\w-]++ dot (?:com|org|net|edu)\b))"
    r"[\w-]++(?:(?:\.| ?[\[({]dot[\])}] ?| dot )[\w-]++)++",
    regex.IGNORECASE,
)
_NUMBERS = regex.compile(
    r"(?<![\w,+/-]|\d\.)(?:"
    r"(?:\+|00)\d{1,3}(?:[ ./-]{0,3}\(?\d{1,12}\)?){1,6}"  # telephone
    r"|\(?0[1-9]\d{1,4}\)?(?:[ /-]{1,3}\d{2,8}){1,4}|0[1-9](?:[ .]\d\d){4}"
    r"|(?:[18][ -])?(?:\(\d{3}\) ?|\d{3}[ .-])(?:\d{3,4}[ .-]\d{4}|\d{3}-\d\d-\d\d)|3\d{3} \d{6} \d{5}"
    r"|(?!(?:(?:1\d|20)\d\d[ -]?){4})\d{4}(?:[ -]\d{4}){3}"  # a card, but not four years
    r"|\d{3}-\d\d-\d{4}"  # social security
    r"|[A-Z]{2}\d\d(?: [A-Z0-9]{4}){2,7}(?: \d{1,3})?"  # IBAN
    r")(?!\w)"
)
_FEWEST_DIGITS = 9
_NUMBER_HINT = re.compile(r"\d\d[ ./)-]{1,3}\d\d|\+\d")

# A run of characters that could be one address or key. Scripts without spaces end it.
_RUN = regex.compile(rf"(?V1)[^{_STOP}()\[\]{{}},;—–…{UNSPACED_SCRIPTS}]++")
_ADDRESS = regex.compile(
    r"@\w|\w@"
    r"|\\"  # a Windows path, or stray TeX
    r"|(?<=[\w*-]{2}|^\w|^)\.(?!js$)(?:[a-z][a-z0-9]++|рф)(?![^\W\p{Hangul}])"  # a domain or a file; Node.js is a name
    r"|\w\.(?i:com|org|net|edu|gov|info|io|pdf|docx?|jpe?g|png|txt|md)\b|\w\.[A-Za-z]{2,}/|\w\w\.(?:DE|UK|EU|CH|[ch])$"
    r"|(?i:localhost)[:/]|^[a-z][\w-]++:\d{4,5}(?:/|$)"
    r"|(?<![\d.])(?:(?:[01]?\d?\d|2[0-5]\d)\.){3}\d"
    r"|(?<!\w)(?i:(?:[0-9a-f]{1,4}:){4}|(?:[0-9a-f]{2}-){5}|[0-9a-f]{4}::)"  # IPv6, MAC
    r"|^/[\w.-]++/\w|[?&]\w++=|%[0-9A-F]{2}"
)
_KNOWN_KEY = regex.compile(
    r"\b(?:(?:[spr]k[-_](?:live|test|proj|ant)|gh[pousr]|github_pat|glpat|xox[a-z]|hf|npm|pypi)[-_][\w-]{10}"
    r"|sk-[\w-]{16}|A[KS]IA[A-Z0-9]{12}|AIza[\w-]{16}|eyJ[\w-]{10})"
    r"|^(?=.*[a-z])(?=.*[A-Z])(?=.*\d)(?=.*\w[!#$%&?]\w).{10}"  # a password of the kind that sites demand
    r"|(?<![\d.,])\d{10}|\b(?:[A-Z0-9]{4,6}-){3}(?<=\d.{0,20})|\b(?:[0-9a-fA-F]{4}-){3}"
)
_KEY_ALPHABET = re.compile(rf"[A-Za-z0-9+/=_-]{{{_SHORTEST_KEY},}}")
_HEX = re.compile(r"(?:0x)?[0-9a-f]{16,}", re.IGNORECASE)
_PIECE = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+")


def scrub(line: str) -> str:
    """Put a GAP in the place of each address, path and key."""
    # The tests for a mere character spare most lines most patterns.
    lowered = line.lower()
    if ":" in line or "www." in lowered:
        line = _URL.sub(GAP, line)
    if "/" in line or "\\" in line:
        line = _PATH.sub(GAP, line)
    if any(hint in lowered for hint in ("at]", "at)", "at}", "}@", " @ ", " dot ")):
        line = _SPELLED_ADDRESS.sub(GAP, line)
    line = without_secrets(line)
    if _NUMBER_HINT.search(line):
        line = _NUMBERS.sub(
            lambda number: GAP if sum(map(str.isdigit, number[0])) >= _FEWEST_DIGITS else number[0], line
        )
    return " ".join(
        [chunk if len(chunk) < _SHORTEST_KEY and chunk.isalpha() else _scrub_chunk(chunk) for chunk in line.split(" ")]
    )


@lru_cache(maxsize=1 << 16)
def _scrub_chunk(chunk: str) -> str:
    return _RUN.sub(_scrub_run, chunk)


def _scrub_run(match: regex.Match[str]) -> str:
    run = match[0]
    core = run.rstrip(".:!?'‘’")
    if len(core) < _SHORTEST_KEY and core.isalpha():
        return run
    is_private = _is_overlong(core) or _ADDRESS.search(core) or _KNOWN_KEY.search(core) or _holds_key(core)
    return GAP + run[len(core) :] if is_private else run


def _is_overlong(run: str) -> bool:
    """Words chained with hyphens or slashes may go on for longer than one word."""
    return len(run) > 4 * LONGEST_WORD or any(len(word) > LONGEST_WORD for word in run.split("/"))


def _holds_key(run: str) -> bool:
    return any(
        _HEX.search(candidate) or any(map(_is_random, (candidate, *re.split("[/_-]", candidate))))
        for candidate in _KEY_ALPHABET.findall(run)
    )


def _is_random(text: str) -> bool:
    """Random text changes between capitals, small letters and digits far more often than ATmega328P does."""
    pieces = list(_PIECE.finditer(text))
    changes = sum(one.end() == other.start() for one, other in pairwise(pieces))
    size = sum(len(piece[0]) for piece in pieces)
    if size >= 20 and text.isalnum() and not text.isalpha():
        return True
    if size >= 24 and text.isalpha() and 6 * sum(letter in "aeiou" for letter in text.lower()) <= size:
        return True  # even German compounds have more vowels
    if size >= 16:
        return changes >= max(4, size // 6) and size < 3.7 * len(pieces)
    return size >= _SHORTEST_KEY and changes >= 7 and not text.isupper()
