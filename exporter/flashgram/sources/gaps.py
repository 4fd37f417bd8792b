"""Close the gaps that deleted things leave in a line, with the punctuation that belonged to them."""

import regex

GAP = "\ufffc"
"""Stands where something was deleted. Unicode calls it the object replacement character."""

_LOOSE = r"[ ,;:.…/|&*^\-–—\p{Sm}]"
_QUOTES = "\"'“”„‘’‚«»"
_PASSES = 3  # brackets in brackets

_ATTACHED = regex.compile(rf"{GAP}(?:'s\b|(?:s|th)\b|-(?:t?e[mnrs]?|th)\b|-(?=\w))|(?<=\w)[-/]{GAP}|{GAP}/")
_EMPTIED = regex.compile(
    rf"{GAP}(?:{_LOOSE}*+{GAP})++"
    rf"|[(\[{{（【「](?:{_LOOSE}|{GAP})*+[)\]}}）】」]"
    rf"|[{_QUOTES}<] ?{GAP} ?[{_QUOTES}>]"
)
_ORPHANED = regex.compile(
    rf"(?<=^ ?|[(\[] ?){GAP}{_LOOSE}*+"  # "$x$: the input"
    rf"|(?:[,;:/|=–—-] ?)?{GAP}(?= ?[,;:.!?)\]])"  # "see: URL."
    rf"|[,;/|=–—-] ?{GAP} ?$"
)
_SECOND_STOP = regex.compile(rf"(?<=[.!?] ?){GAP} ?[.,;:]")


def close_gaps(line: str) -> str:
    if GAP not in line and "(" not in line and "[" not in line:
        return line
    line = _ATTACHED.sub(GAP, " ".join(line.split()))
    for _ in range(_PASSES):
        line, changes = _EMPTIED.subn(GAP, line)
        if not changes:
            break
    return _ORPHANED.sub(" ", _SECOND_STOP.sub(" ", line)).replace(GAP, " ")
