"""Secrets that only their label gives away: one that stands beside it, or a list under a heading."""

from collections.abc import Iterable, Iterator
from itertools import pairwise, takewhile

import regex

from flashgram.text.corpus import GAP, PARAGRAPH, SectionLine
from flashgram.text.privacy import labels
from flashgram.text.prose import is_finished
from flashgram.text.report import Findings, Found, Guesswork

_LABEL = rf"""
    (?: (?P<password> {labels.PASSWORD} )
      | (?<![^\W_\p{{Lo}}])
        (?: (?P<key>{labels.KEY}) | (?P<code>{labels.CODE}) | (?P<pin>{labels.PIN})
          | (?P<loose> (?P<term>{labels.TERM}) | {labels.LOGIN} ) )
    ) (?: (?<=\p{{Lo}}) | (?![\p{{Ll}}\p{{Lu}}]) )
    (?: [ ] (?P<owner>{labels.OWNER}) (?:[ ][\w'’{GAP}-]{{1,30}}+){{1,4}}?         # Password for the router
      | [ ]? \( [^()]{{1,40}}+ \)                                           # Password (old)
      | (?P<aside> (?:[ -][\p{{L}}'’-]{{1,30}}+){{1,2}}? (?=[ ]?[:：]) )          # Password router:
    )?
"""
_LABELLED = rf"""
    {_LABEL}
    (?: (?: ["'] | \s(?:{labels.IS}) )? [ ]? (?P<colon> ::? | [=：] ) \s*+
      | \s (?P<dash> [-–—→] | [-=]> ) \s++
      | (?P<verb> \s(?:{labels.IS})\s (?:(?:now|jetzt)\s)? | [ ]?(?:是|为|為|は|는|은|คือ)[ ]? )
      | (?(owner) [ ] (?=\p{{L}}{{2}}\S{{0,80}}\d)                           # password for it Summer24
                | (?(loose) (?!) | (?: [ ]\(? | (?<=\p{{Lo}})(?=[!-~]) ) ) )  # password Summer24
    )
    (?P<value> (?P<quoted> ["“„«「] [^"“”»」]{{1,200}}+ ["“”»」] | ['‘] [^'’]{{1,200}}+ ['’](?!\w) ) | \S{{1,80}}+ )
"""
_ENDS_IN_LABEL = rf"{_LABEL} (?:[ ](?:{labels.IS}))? [ ]?[:：?]? \s*$"
_SENTENCE_GOES_ON = rf"""
    (?:{labels.LITTLE_WORD}) [ ] | (?:{labels.QUALITY}) (?: [.,;!?)] | \s*$ | [ ](?:{labels.LITTLE_WORD})\b )
"""
_COMMON_WORD = rf"""
    {labels.LITTLE_WORD} | {labels.QUALITY} | {labels.IS} | {labels.PASSWORD}
  | true | false | none | null | same | see | ask
"""
_AROUND_VALUE = ".,;:!?。\"'“”„‘’«»「」()[]"
_UNLIKE_A_WORD = regex.compile(
    r"""
    (?! \d{1,4} -?[a-z]+ \W*$ )                    # not a quantity such as 256-bit,
    (?: .*[^\W\d].*\d | .*\d.*[^\W\d] | \d{4} )    # but letters mixed with digits, or four digits
    """,
    regex.VERBOSE,
)
_PLAIN_WORD = regex.compile(r"\p{L}[\p{Ll}\p{Lo}-]*[.,;:!?。]*")
_QUANTITY_OR_SHOUT = regex.compile(r"(?:\d{1,4}(?:-?[a-z]+)?|[A-Z]{1,5})[.,;:!?]*")
_NUMBER = regex.compile(r"[#*]?\d(?:[ -]?\d){2,30}+[#*]?(?!\w)")
_WORD_END = regex.compile(r"[\s，。]|$")
_CLAUSE_END = regex.compile(r"[.,;!?](?:\s|$)|[，。]|$")
_VALUE_END = regex.compile(r"(?<=\S{3})\.(?= \p{Lu}\p{Ll}* [^.!?:]{8,300}[.!?])|。|$")  # a line's or sentence's end
_LONGEST_LABEL = 80
_BEFORE_HINT = 24  # characters of a label, as "mot de " comes before "passe"
_FEW_WORDS = 4
_SHORTEST_CODE = 6
_SHORTEST_SECRET = 4
_LONGEST_SECRET = 250

_ANNOUNCES = rf"""
    \W*+ (?: [\w'’&/,-]{{1,20}}+ [ ] ){{0,4}}? [\w-]{{0,20}}?                      # My old wifi
    (?: {labels.PASSWORD} | \b (?: {labels.KEY} | {labels.CODE} | {labels.COLLECTION} ) )
    (?: [ ] (?: {labels.OWNER} | and | und | & ) (?: [ ][\w'’-]{{1,30}}+ ){{1,3}}    # for the shop
      | [ ]? \( [^()]*+ \) | [ ] \d++ | [ -]?liste? )?
    [^\w?.!]*+
"""
_MARKER = regex.compile(r"(?P<heading>#{1,6}) |(?P<indent>[ \t]*+)(?P<bullet>(?:[-*+•]|\d{1,3}[.)]) )?")
_LONGEST_HEADING = 60
_SHORTEST_SENTENCE = 4


def without_secrets(line: str, found: Found = lambda secret: None) -> str:
    """Put a GAP in the place of each labelled secret."""
    hint = next(filter(labels.is_hint, line.split()), None)
    if hint is None:
        return line
    kept, copied, position = [], 0, max(0, line.find(hint) - _BEFORE_HINT)
    while match := labels.compiled(_LABELLED).search(line, position):
        position = match.start() + 1  # another label may start within this one: "Login password: ..."
        if end := _end_of_secret(match):
            report_secret(line[match.start("value") : end], found)
            kept += [line[copied : match.start("value")], GAP]
            copied = position = end
    return "".join([*kept, line[copied:]])


def report_secret(value: str, found: Found) -> None:
    """Report what to look for elsewhere: the value without any remark after it, and each word with a digit in it."""
    words = value[:_LONGEST_SECRET].split()
    goes_on = takewhile(lambda pair: pair[0][-1] not in ",;" and pair[1][0].isalnum(), pairwise(words))
    phrase = [*words[:1], *(word for _, word in goes_on)]
    before_remark = takewhile(lambda word: not _is_common(word), phrase)  # swordfish for now
    for secret in (" ".join(phrase), " ".join(before_remark), *filter(_UNLIKE_A_WORD.match, words)):
        secret = secret.strip(_AROUND_VALUE)
        if len(secret) >= _SHORTEST_SECRET and GAP not in secret and not _is_common(secret):
            found(secret)


def _is_common(word: str) -> bool:
    return labels.compiled(_COMMON_WORD).fullmatch(word) is not None


def without_secret_lines(lines: Iterable[str], found: Found) -> Iterator[str]:
    """A label may end the line or message before its secret."""
    before = ""
    for line in lines:
        if stands_under(before, line):
            report_secret(line, found)
        else:
            yield line
        before = line if line.strip() else before


def stands_under(label: str, text: str) -> bool:
    """Whether the text is one word, and a secret that the label heads."""
    if len(text) > _LONGEST_LABEL or len(text.split()) != 1 or not labels.may_hold_one(label[-_LONGEST_LABEL:]):
        return False
    match = labels.compiled(_ENDS_IN_LABEL).search(label[-_LONGEST_LABEL:])
    # Under "Token", a plain word is more likely an example.
    return bool(match and (match["password"] or _UNLIKE_A_WORD.match(text.strip())) and is_secret(match[0], text))


def is_secret(label: str, value: str) -> bool:
    return not without_secrets(f"{label[-_LONGEST_LABEL:].rstrip(' :：?')}: {value}").endswith(value)


def _end_of_secret(match: regex.Match[str]) -> int | None:
    """ "Password: swordfish" holds a secret. "Token: a unit of text" and "the pin is 13" do not."""
    line, value, start = match.string, match["value"], match.start("value")
    if match["pin"] or match["code"]:
        return _end_of_code(match)
    if match["quoted"] and not line[match.end() : match.end() + 1].isalnum():
        return match.end()
    is_named = match["password"] or match["key"]
    if match["colon"] or match["dash"]:
        words = line[start : start + _LONGEST_LABEL * _FEW_WORDS].split()
        looks_secret = len(words) <= _FEW_WORDS and any(map(_UNLIKE_A_WORD.match, words))
        is_definition = (match["aside"] or match["dash"]) and labels.compiled(_SENTENCE_GOES_ON).match(line, start)
        if looks_secret or (is_named and not is_definition):
            return _next(_VALUE_END, line, match.end() - 1)
        if len(words) == 1 and match["colon"] and match["term"] and not match["aside"]:
            return len(line)
    if value[0] == GAP:
        return None
    is_linked = (match["colon"] or match["dash"] or match["verb"]) and (is_named or match["term"])
    is_odd = is_linked and not _PLAIN_WORD.fullmatch(value) and (is_named or not _QUANTITY_OR_SHOUT.fullmatch(value))
    if _UNLIKE_A_WORD.match(value) or is_odd:
        return _next(_WORD_END, line, start + 1)
    if match["verb"] and match["password"] and not labels.compiled(_SENTENCE_GOES_ON).match(line, start):
        return _next(_CLAUSE_END, line, start + 1)
    return None


def _end_of_code(match: regex.Match[str]) -> int | None:
    line, start = match.string, match.start("value")
    number = _NUMBER.match(line, start + bool(match["quoted"]))
    if number and (match["code"] or (not match["aside"] and regex.search(r"\d{4}|\d{3}[ -]\d{3}", number[0]))):
        return max(number.end(), match.end() if match["quoted"] else 0)
    is_pin_name = match["pin"] and (match["pin"].lower() == "pin" or len(match["value"]) < _SHORTEST_CODE)  # GPIO13
    if (match["colon"] or match["verb"]) and not is_pin_name and _UNLIKE_A_WORD.match(match["value"]):
        return _next(_WORD_END, line, start + 1)
    is_short = len(line) - start < _LONGEST_LABEL and len(line[start:].split()) <= _FEW_WORDS
    return len(line) if match["code"] and match["colon"] and not match["aside"] and is_short else None


def _next(pattern: regex.Pattern[str], line: str, position: int) -> int:
    return next(pattern.finditer(line, position)).start()


def announces_secrets(text: str) -> bool:
    """Such as "Passwords", "My bank logins:" and "Zugangsdaten"."""
    if len(text) > _LONGEST_HEADING or not labels.may_hold_one(text):
        return False
    return labels.compiled(_ANNOUNCES).fullmatch(text) is not None


def without_secret_sections(lines: Iterable[SectionLine], findings: Findings, title: str = "") -> Iterator[str]:
    """Drop all but whole sentences under a heading that announces secrets, and the list or block after such a line."""
    label = SectionLine(title, 0) if announces_secrets(title) else None
    is_first = False  # the block right after a label belongs to it, even if it lies no deeper
    for line in lines:
        if not any(map(str.isalnum, line.text)):
            yield line.text
            continue
        if label:
            is_below = line.depth > label.depth or (line.depth == label.depth and (line.continues or is_first))
            is_prose = line.depth <= PARAGRAPH and _is_sentence(line.text)
            if is_below and not is_prose:
                findings.guessed(Guesswork.SECRETS)
                _report_secrets(line, findings.found)
                is_first = False
                yield GAP
                continue
            if not is_below or label.depth >= PARAGRAPH:
                label = None
        if not label and _may_be_label(line) and announces_secrets(line.text):
            label, is_first = line, line.depth == PARAGRAPH
        yield line.text


def plain_outline(rows: Iterable[str]) -> Iterator[SectionLine]:
    """The depths that bullets, indents and # marks give to the rows of plain text."""
    before = ""
    for row in rows:
        if row[:1].isalpha():
            yield SectionLine(row, PARAGRAPH, bool(before))
        else:
            marker = next(_MARKER.finditer(row))
            depth = len(marker["heading"] or "") or PARAGRAPH + len(marker["indent"]) + bool(marker["bullet"])
            yield SectionLine(row, depth, bool(before) and not marker["bullet"])
        before = row


def _report_secrets(entry: SectionLine, found: Found) -> None:
    """In "Bank: swordfish" and in "Bank Tiger42", the name of what the secret opens is no secret."""
    _, colon, value = entry.text.replace(" = ", ": ").replace(" - ", ": ").rpartition(": ")
    words = value.split()
    is_all_secret = colon or (len(words) == 1 and entry.depth == PARAGRAPH)
    for secret in [value] if is_all_secret else (word for word in words if any(map(str.isdigit, word))):
        report_secret(secret, found)


def _may_be_label(line: SectionLine) -> bool:
    """A message or a wrapped sentence may end in "password" by chance."""
    if line.depth < PARAGRAPH or line.text.rstrip(" *_").endswith((":", "：")):
        return True
    return not line.continues and len(line.text.split(maxsplit=_SHORTEST_SENTENCE)) <= _SHORTEST_SENTENCE


def _is_sentence(text: str) -> bool:
    words = text.split()
    is_plain = not any(sign in text for sign in ":=") and not any(map(str.isdigit, text))
    return len(words) >= _SHORTEST_SENTENCE and is_finished(text.rstrip()) and is_plain
