"""The steps that every reader's lines share: secrets and bans are deleted, and the rest is split into words."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from flashgram.text.builder import Document
from flashgram.text.corpus import GAP, SectionLine
from flashgram.text.privacy.ban import BanList
from flashgram.text.prose import split_sentences
from flashgram.text.report import Found, Skip
from flashgram.text.sources.options import ReadOptions
from flashgram.text.sources.wikitext import PLACEHOLDER
from flashgram.text.tokenizer import Splitting, spelled_words


@dataclass(frozen=True)
class Prose:
    """What a reader makes of a file."""

    lines: Iterable[str]
    is_note: bool = False
    """A note is one document. Any other text may be cut into several."""
    in_paragraphs: bool = False
    """Whether the lines are still to be split into sentences."""
    title: str = ""
    """A note's name, and the title that it gives itself."""
    skip: Skip | None = None
    """Why the file is left out after all."""
    names: Sequence[str] = ()
    outline: Sequence[SectionLine] = ()
    is_deck: bool = False
    """These three are for a `Note`, which says what they mean. The outline gives the lines' depths."""
    typed: list[str] = field(default_factory=list)
    """With `keep_lines` or `keep_notes`, the lines as they were typed. The list fills as the words are read."""


def words_of(prose: Prose, options: ReadOptions, bans: BanList, found: Found) -> Document:
    """The words of each line that has any."""
    if options.splitting is not Splitting.TOKENIZED:
        return _prose_words(prose, options, bans, found)
    lines: Iterable[str] = bans.applied(prose.lines)
    if options.keep_lines:
        prose.typed.extend(filter(str.strip, lines))
        lines = prose.typed
    if bans:
        return ([GAP if GAP in word else word for word in line.split()] for line in lines)
    return map(str.split, lines)


def _prose_words(prose: Prose, options: ReadOptions, bans: BanList, found: Found) -> Document:
    # Tokenized text is read in less time than these patterns take to load.
    from flashgram.text.privacy.addresses import scrubbed
    from flashgram.text.privacy.passwords import without_secret_lines
    from flashgram.text.sources.cleaning import tidied

    is_kept = options.keep_lines or options.keep_notes
    safe_lines = (scrubbed(line, found) for line in without_secret_lines(prose.lines, found))
    lines = bans.applied(filter(str.strip, safe_lines))
    if prose.in_paragraphs and not is_kept:
        lines = (sentence for paragraph in lines for sentence in split_sentences(paragraph))
    for line in lines:
        line = line.replace(PLACEHOLDER, GAP)
        words = spelled_words(tidied(line).replace(GAP, f" {GAP} "), options.splitting)
        if is_kept and any(word != GAP for word in words):
            prose.typed.append(line)
            yield words
        elif any(word[0].isalnum() for word in words):
            yield words
