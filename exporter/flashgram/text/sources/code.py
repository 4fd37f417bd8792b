"""Tell indented code from indented prose. Markdown takes both for code, but people indent their thoughts too."""

import re

from flashgram.text.corpus.sentences import is_finished
from flashgram.text.privacy.comments import COMMENT_START

_PROSE_START = re.compile(rf"\s*(?:(?:[-*+>]|\d{{1,3}}[.)]) |{COMMENT_START})")
_INLINE_MARKUP = re.compile(r"`[^`\n]*`|\$[^$\n]*\$|\[\[[^\[\]\n]*\]\]|\]\([^()\n]*\)|https?://\S*")
_FOUR_WORDS = re.compile(r"(?:\b[^\W\d_]+[, .!?]+){4}")
_CODE_ROW = re.compile(
    r"""
      [{}] | ^\s*(?: \$[ ] | >>> | // | /\* | \#\w+[ ][<"] | \#! | </?\w | \.?/\w | ~/ )    # prompts, comments, tags
    | [\w\])] [ ]? [-+*/|:<>!=]?= | \w_\w | \w\((?!s\)) | \w\[ | [ ]--?[a-z] | && | [ ]\|[ ]
    | (?: [\d)\]"'] | ^\s*\w+ (?:[ ]\w+)? ) ; \s*$
    | ^\s* (?: sudo | apt | apt-get | brew | cd | chmod | cp | curl | docker | echo | git | ls | mkdir | mv | npm | pio
             | pip3? | python3? | rm | ssh | wget | def | import | return | print | int | void | var | const
             | SELECT | FROM | WHERE | INSERT | CREATE | UPDATE ) \b
    | ^\s* [a-z][\w-]*: (?:[ ]\S+)? \s*$                                                   # key: value
    | ^[\W\d]*$                                                                            # no letter at all
    """,
    re.VERBOSE,
)


def looks_like_code(block: str) -> bool:
    """Whether over a third of the rows have a sign of code, and are no sentences."""
    if _PROSE_START.match(block):
        return False
    rows = [_INLINE_MARKUP.sub("x", row) for row in block.split("\n") if row.strip()]
    return 3 * sum(bool(_CODE_ROW.search(row)) and not _is_sentence(row) for row in rows) > len(rows)


def _is_sentence(row: str) -> bool:
    return row.lstrip()[0].isalpha() and is_finished(row.rstrip()) and _FOUR_WORDS.search(row) is not None
