"""The last steps for every line of prose, from whatever source."""

import re

from flashgram.corpus.gaps import close_gaps
from flashgram.corpus.privacy import scrub
from flashgram.corpus.tokenizer import normalize

# As one token each, or a model would learn that a full stop follows a full stop.
_TYPED_SIGNS = {
    "…": r"\.(?: ?\.)+",
    "↔": r"<[-=]{1,3}>",
    "→": r"(?<![-=])(?:-{1,3}|={1,2})>+",
    "←": r"<-{1,3}(?!\d)",
    "—": r"-{2,}",
}
_TYPED_SIGN = re.compile("(?=[-.=<])(?:" + "|".join(f"({pattern})" for pattern in _TYPED_SIGNS.values()) + ")")


def clean(line: str) -> str:
    """Normalize first, so that no invisible character can disguise an address."""
    line = scrub(normalize(line))
    if any(hint in line for hint in ("..", ". .", "--", ">", "<-")):
        line = _TYPED_SIGN.sub(lambda sign: list(_TYPED_SIGNS)[(sign.lastindex or 1) - 1], line)
    return close_gaps(line)
