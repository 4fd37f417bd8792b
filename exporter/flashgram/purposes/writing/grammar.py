"""Where a tagged sentence can be cut, and what its first part then expects of any second part.

There is no parser. Only clauses with exactly one finite verb are used, which leaves out fragments and most sentences
with a wrong tag. The patterns match one letter for each word's part of speech, as `tagging.py` lists them.
"""

from collections.abc import Hashable, Iterator, Sequence
from itertools import pairwise

import regex

from flashgram.purposes.writing.tagging import Language, Tag

_CLAUSE = {
    # An English clause has its subject before its verb. It may also begin after ";", ", but" or "if", though not in
    # "the things that we like", which lacks an object.
    Language.ENGLISH: regex.compile(r"(?:^|(?<=;|,C|(?<!N)S)(?=[DANO]))[^VSR;]*?[NO][^VSR;]*V[^VSR;.]*"),
    Language.GERMAN: regex.compile(r"^[^VSR;]+V[^VSR;.]*"),
}
_END = {
    # A clause ends at a stop, unless a word dangles there. It may also be cut short after a noun, but a German one
    # not while a verb is still to come.
    Language.ENGLISH: regex.compile(r"(?<![PDI,])[.;]|(?<=N)(?:$|[SRPC,])"),
    Language.GERMAN: regex.compile(r"(?<![PD,])[.;]|(?<=N)(?:$|[SRPC,](?!.*I))"),
}
_BELONG_TO_A_NOUN = ("of", "to", "than", "that")
"""A clause is not cut short before these: "a lot of", "a way to"."""
_CUT = regex.compile(
    r"""(?<=^[^V]*,) [DANO]                                 # "In this case, | we"
      | (?<=[NO]) V                                         # "the diode | blocks"
      | (?<=V.*) (?: (?<=[VIP]) [DANOPI] | (?<=D) [AN] )    # "is | a", "is a | diode"
    """,
    regex.VERBOSE,
)


def clauses(tags: Sequence[Tag], has_stop: bool, language: Language) -> Iterator[tuple[int, int]]:
    """The start and the end of each part of a sentence that could be a sentence by itself.

    "If we read books at home, ..." holds "we read books" and "we read books at home".
    """
    parts = "".join(tag.part for tag in tags) + "." * has_stop
    for found in _CLAUSE[language].finditer(parts, overlapped=True):
        for end in range(parts.index("V", found.start()) + 1, found.end() + 1):
            if _END[language].match(parts, end) and (end == len(tags) or tags[end].word not in _BELONG_TO_A_NOUN):
                yield found.start(), end


def expectation(tags: Sequence[Tag], cut: int, language: Language) -> Hashable:
    """Two clauses can swap their endings at cuts with the same expectation. None where no cut is safe."""
    parts = "".join(tag.part for tag in tags)
    if not _CUT.match(parts, cut):
        return None
    verb, last, following = parts.index("V"), tags[cut - 1], tags[cut]
    # "A" is not "an", and each verb and preposition takes its own objects. Only nouns are alike, and so are
    # "can", "must" and the "to" of an infinitive, whose tags these are.
    word = "" if last.part == "N" or last.name in ("VM0", "TO0") else last.word
    to_come = tags[verb].form if verb >= cut else following.part != "I" and _group_end(tags[cut:])
    expected = word, following.part, following.form, verb < cut, to_come
    if language is Language.ENGLISH:
        return expected
    # German puts a clause's other verbs last, and any of its groups first. So a cut must also agree in its finite
    # verb, in the verbs still to come, and in how many groups without a preposition it has had.
    verbs = tuple(tag.form or tag.word for tag in tags[cut:] if tag.part == "I")
    groups = sum(group[0] != "P" for group in regex.findall("[PN][^VI]*|O", parts[:cut]))
    return expected, verb < cut and tags[verb].word, verbs, groups


def _group_end(ending: Sequence[Tag]) -> str:
    """What ends the first group of words: "makes the | task easier" needs more than a noun."""
    for earlier, tag in pairwise(ending):
        if tag.part in "IPC," and tag.word != "of":
            return tag.form or tag.word
        if earlier.part in "NO" and tag.part not in "NP":
            return tag.part
    return ""
