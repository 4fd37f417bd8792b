"""Keep addresses, paths, keys, and telephone, card and account numbers out of a model, whatever text holds them."""

import re
from collections.abc import Callable
from functools import cache, lru_cache
from itertools import pairwise

import regex

from flashgram.text.corpus import GAP
from flashgram.text.privacy import labels
from flashgram.text.privacy.passwords import without_secrets
from flashgram.text.report import Found
from flashgram.text.tokenizer import UNSPACED_SCRIPTS, without_invisible

_SHORTEST_KEY = 12
_LONGEST_WORD = 64
_LONGEST_PLAIN_WORD = 23  # a longer one may be a key of small letters
_STOP = rf"\s<>\"“”«»{GAP}，。、；：！？（）「」【】"
# Chinese and Japanese go on without a space after an address: at the change of script, or at a particle.
_IN_ADDRESS = rf"(?!(?<=[A-Za-z0-9]){UNSPACED_SCRIPTS}|[をにはでへ])[^{_STOP}()]"
_SEGMENT = rf"[^{_STOP}\\/:を]++"
_LITTLE_WORD = "a|and|as|for|in|is|on|or|the|to|with|das|der|die|für|ist|mit|oder|und"  # a sentence goes on

# linkify knows a few schemes only, and none after Chinese text. Here any scheme counts.
_URL = regex.compile(
    rf"""
    (?: (?<![a-z0-9+.-]) [a-z0-9+.-]++ :// | (?<![a-z0-9]) www\.
      | \b (?:mailto|tel|sms|data|magnet|doi|urn|geo|file|javascript) : (?=\S) )
    (?: {_IN_ADDRESS} | \( [^{_STOP}()]*+ \) )* (?<![.,;:!?'’])
    """,
    regex.IGNORECASE | regex.VERBOSE,
)
_PATH = regex.compile(
    rf"""
    (?<! [/\\.~+{GAP})] | (?!{UNSPACED_SCRIPTS})\w )
    (?: [A-Za-z]:[\\/] | \\\\(?=\w) | (?: ~ | \.\.? | %\w++% | \$[A-Z]\w++ ) [\\/] | /(?=\w{_SEGMENT}/) )    # its root,
    (?: {_SEGMENT} (?: (?<![.,;]) [ ] {_SEGMENT} ){{0,3}} \\++                  # folders, whose names may hold spaces,
      | {_SEGMENT} (?: (?<![.,;]) [ ] (?!(?:{_LITTLE_WORD})[ ]) {_SEGMENT} ){{0,3}} /++ )*+
    (?: [\w-]++ (?:[ ][\w-]++){{0,3}} \.[a-z][a-z0-9]{{1,4}}+ (?![A-Z._-]\w)     # and a file with an extension,
      | (?:{_IN_ADDRESS})* (?<![.,;:!?]) )                                      # or without one
    """,
    regex.VERBOSE,
)
_SPELLED_ADDRESS = regex.compile(
    r"""
      \{ [\w., -]{1,200} \} @ [\w.-]*\w                                # {ada,bob}@example.org
    | (?<![\w.+-]) [\w.+-]++                                           # ada [at] example [dot] org
      (?: [ ]?[\[({]at[\])}][ ]? | [ ]@[ ](?=[\w-]++\.[a-z]{2}) | [ ]at[ ](?=[\w-]++[ ]dot[ ](?:com|org|net|edu)\b) )
      [\w-]++ (?: (?: \. | [ ]?[\[({]dot[\])}][ ]? | [ ]dot[ ] ) [\w-]++ )++
    """,
    regex.IGNORECASE | regex.VERBOSE,
)

# A run of characters that could be one address or key. Scripts without spaces end it.
_RUN = regex.compile(rf"(?V1)[^{_STOP}()\[\]{{}},;—–…{UNSPACED_SCRIPTS}]++")
_PRIVATE_SHAPE = regex.compile(
    r"""
      @\w | \w@                                                        # a handle, a login
    | \\ | ^/[\w.-]++/\w | [?&]\w++= | %[0-9A-F]{2}                    # a piece of a path or a URL, stray TeX
    | (?<= [\w*-]{2} | ^\w | ^ ) (?<!\.) \. (?!js$) [a-z][a-z0-9]++ (?![^\W\p{Hangul}])    # a file; Node.js is a name
    | \w\. (?i: pdf | docx? | jpe?g | png | txt ) \b | \w\w\.[ch]$
    | (?i:localhost)[:/] | ^[a-z][\w-]++ : \d{4,5} (?:/|$)             # a host and its port
    | (?<![\d.]) (?: (?:[01]?\d?\d|2[0-5]\d) \. ){3} \d                # IPv4
    | (?<!\w) (?i: (?:[0-9a-f]{1,4}:){4} | (?:[0-9a-f]{2}-){5} | [0-9a-f]{4}:: )      # IPv6, MAC
    """,
    regex.VERBOSE,
)
_MAY_BE_DOMAIN = regex.compile(r"\w\w\.(?!(?!Com|Org|Net)\p{Lu}\p{Ll}++$)\p{L}{2}")  # "late.So" only lacks a space
_KNOWN_SHAPE = regex.compile(
    r"""
      \b (?: [spr]k[-_](?:live|test|proj|ant) | gh[pousr] | github_pat | glpat | xox[a-z] | hf | npm | pypi )
         [-_] [\w-]{10}                                                    # the prefixes of well-known services
    | \b (?: sk-[\w-]{16} | A[KS]IA[A-Z0-9]{12} | AIza[\w-]{16} | eyJ[\w-]{10} )
    | ^ (?=.*[a-z]) (?=.*[A-Z]) (?=.*\d) (?=.*\w[!#$%&?]\w) .{10}          # a password of the kind that sites demand
    | (?<![\d.,]) \d{10}                                                   # an account's number
    | \b (?:[A-Z0-9]{4,6}-){3} (?<=\d.{0,20}) | \b (?:[0-9a-fA-F]{4}-){3}  # a product key, a UUID
    """,
    regex.VERBOSE,
)
_KEY_ALPHABET = re.compile(rf"[A-Za-z0-9+/=_-]{{{_SHORTEST_KEY},}}")
_HEX = re.compile(r"[0-9a-f]{16,}", re.IGNORECASE)
_PIECE = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+")

_DIGITS_OF_NATIONAL = range(9, 13)
_FEWEST_DIGITS = 7
# Most countries start a national number with 0, which is proof enough. These do not.
_REGIONS_WITHOUT_ZERO = ("US", "CN", "IN", "RU", "BR", "MX", "ES", "IT", "PL", "PT", "CZ", "GR")

_LONG_NUMBER = re.compile(r"[0-9](?:[ ./()–-]{0,3}[0-9]){6}")
"""Only a line that holds this needs the slower patterns."""
_ACCOUNT = regex.compile(
    r"""
    (?<![\w,+/-]|\d\.)
    (?: (?! (?: (?:1\d|20)\d\d [ -]? ){4} ) \d{4} (?:[ -]\d{4}){3}       # a card, but not four years
      | 3\d{3} [ ] \d{6} [ ] \d{5}                                       # American Express
      | \d{3}-\d\d-\d{4}                                                 # social security
      | [A-Z]{2}\d\d (?=[ A-Z]{1,6}\d{4}) (?:[ ][A-Z0-9]{4}){2,7} (?:[ ]\d{1,3})?     # IBAN
    ) (?!\w)
    """,
    regex.VERBOSE,
)
_DIGIT_GROUPS = regex.compile(
    r"""
    (?<![a-zA-Z\d+]|\d[.,:]) (?: \(?\+[ ]? | \( )? [0-9]{1,15}+
    (?: (?: \)?[ ]?[-/–][ ]? | [ .] | \)[ ]? ) \(? [0-9]{1,12}+ (?![:,]\d) | \([0-9]{1,5}+ ){0,7} (?![a-zA-Z\d])
    """,
    regex.VERBOSE,
)
_DATE_OR_DECIMAL = re.compile(r"\d\d?[./-]\d\d?[./-]\d{4}\b|\d{4}[./-]\d\d?[./-]\d\d?\b|\+?0\.|\+?\d+\.\d+(?: |$)")
_NORTH_AMERICAN = re.compile(r"(?<![\d.])(?:1[ .-])?(?:\(\d{3}\) ?|\d{3}[ .-])\d{3}[ .-]\d{4}\b")  # even a made-up one
_LABEL_BEFORE = regex.compile(
    r"(?r)(?:\b(?:tel|tele(?:fon|phone|fono)|téléphone|teléfono|phone|mobile?|handy|cell|fax|hp|call|тел|телефон)"
    r"(?: (?:me|number|no|at|on|is))*|电话|電話|☎|📞)[.:： ]*$",
    regex.IGNORECASE,
)


def scrubbed(line: str, found: Found = lambda secret: None) -> str:
    """The line with a GAP for each private thing. No invisible character can disguise one."""
    line = without_invisible(line)
    # Each pattern needs something other than a plain word, so a look at those few spares most lines most patterns.
    odd_chunks = list(filter(_is_odd, line.split(" ")))
    if not odd_chunks:
        return line
    odd, original = " ".join(odd_chunks).lower(), line
    if ":" in odd or "www." in odd:
        line = _URL.sub(GAP, line)
    if "/" in odd or "\\" in odd:
        line = _PATH.sub(GAP, line)
    if "@" in odd or "dot" in odd or "at]" in odd or "at)" in odd or "at}" in odd:
        line = _SPELLED_ADDRESS.sub(GAP, line)
    if line != original or labels.may_hold_one(" ".join(odd_chunks)):
        line = without_secrets(line, found)
    if _LONG_NUMBER.search(odd):
        line = _without_numbers(line)
    if line == original and list(map(_scrub_chunk, odd_chunks)) == odd_chunks:
        return line
    return " ".join(map(_scrub_chunk, line.split(" ")))


@cache
def _is_odd(chunk: str) -> bool:
    """Whether a rule may care about what stands between two spaces: anything but a plain word, a label, or "dot"."""
    word = chunk.lstrip("(\"'‘“„").rstrip(".,;:!?)\"'’”“")
    is_plain = len(word) <= _LONGEST_PLAIN_WORD and word.isalpha() and (word.islower() or word.istitle())
    return not is_plain or chunk.lower() in ("dot", "(at)", "www.") or labels.is_hint(word)


@cache
def _scrub_chunk(chunk: str) -> str:
    return _RUN.sub(_scrub_run, chunk) if _is_odd(chunk) else chunk


def _scrub_run(match: regex.Match[str]) -> str:
    run = match[0]
    core = run.rstrip(".:!?'‘’")
    if len(core) < _SHORTEST_KEY and core.isalpha():
        return run
    is_private = _is_key(core) or _PRIVATE_SHAPE.search(core) or (_MAY_BE_DOMAIN.search(core) and _link_test()(core))
    return GAP + run[len(core) :] if is_private else run


def _is_key(run: str) -> bool:
    """Whether text without spaces is or holds a key. Words chained with slashes may be longer than one word."""
    if len(run) > 4 * _LONGEST_WORD or max(map(len, run.split("/"))) > _LONGEST_WORD or _KNOWN_SHAPE.search(run):
        return True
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


@cache
def _link_test() -> Callable[[str], bool]:
    """Finds domains under every top-level domain, in any script. Most texts never need it, and it is slow to load."""
    from linkify_it import LinkifyIt
    from linkify_it.tlds import TLDS

    test: Callable[[str], bool] = LinkifyIt({"fuzzy_link": True}).tlds(TLDS).test
    return test


def _without_numbers(line: str) -> str:
    return _DIGIT_GROUPS.sub(_unless_telephone, _ACCOUNT.sub(GAP, line))


def _unless_telephone(match: regex.Match[str]) -> str:
    text = match[0]
    if sum(map(str.isdigit, text)) < _FEWEST_DIGITS:
        return text
    if date := _DATE_OR_DECIMAL.match(text):
        return date[0] + _without_numbers(text[date.end() :])
    is_labelled = _LABEL_BEFORE.search(match.string, max(0, match.start() - 40), match.start())
    # Another number may stand right before or after one.
    return GAP if is_labelled or _is_telephone(text) else _NORTH_AMERICAN.sub(GAP, text)


@lru_cache(maxsize=1 << 12)
def _is_telephone(text: str) -> bool:
    groups = re.findall(r"\d+", text)
    digits = "".join(groups)
    is_long = len(digits) >= _DIGITS_OF_NATIONAL.start
    if is_long and "+" in text:
        return True
    if is_long and digits[0] == "0":  # but not 0 1 2 3, or 0000 1111 0101
        return len(groups[0]) > 1 and not set(digits) <= {"0", "1"}
    is_national = len(digits) in _DIGITS_OF_NATIONAL and len(groups) > 1
    regions = ("ZZ",) if "+" in text else _REGIONS_WITHOUT_ZERO if is_national else ()  # ZZ is the unknown region
    return any(_is_usual(text, groups, region) for region in regions)


def _is_usual(text: str, groups: list[str], region: str) -> bool:
    """Whether the region's numbering plan has this number, and its people would group the digits so."""
    import phonenumbers  # slow to load, and most texts never come here

    if not phonenumbers.is_possible_number_string(text, region):
        return False
    number = phonenumbers.parse(text, region)
    if not phonenumbers.is_valid_number(number) or "+" in text:
        return phonenumbers.is_valid_number(number)
    if all(len(group) == 3 for group in groups[1:]):  # large numbers are written so too: 299 792 458
        return len(groups[0]) == 3 and phonenumbers.number_type(number) == phonenumbers.PhoneNumberType.MOBILE
    usual = re.findall(r"\d+", phonenumbers.format_number(number, phonenumbers.PhoneNumberFormat.NATIONAL))
    return groups[1:] == usual[1:] or groups[1:] == usual[2:] or groups[2:] == usual[1:]
