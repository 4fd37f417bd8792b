"""Choose the reader for a file, by its name and its first rows."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path

from flashgram.text.decoding import gather_note
from flashgram.text.report import Findings, Skip, UnreadableError
from flashgram.text.sources import data, dialects, logseq, plaintext, refusals, subtitles
from flashgram.text.sources.apps import Homes
from flashgram.text.sources.chats import telegram
from flashgram.text.sources.chats.messages import Chat
from flashgram.text.sources.cleaning import without_paste_marks
from flashgram.text.sources.counted import form_of
from flashgram.text.sources.frontmatter import frontmatter_of, title_of
from flashgram.text.sources.links import PrivateNames
from flashgram.text.sources.options import ReadOptions
from flashgram.text.sources.pasted import without_pasted_heads
from flashgram.text.sources.selection import reason_to_withhold
from flashgram.text.sources.walk import MARKDOWN_SUFFIXES, SUBTITLE_SUFFIXES
from flashgram.text.sources.words import Prose

_SAMPLE_ROWS = 1000
_SAMPLE_WIDTH = 2000
_JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
_JSON = re.compile(r'\s*(?:\[\s*)?\{\s*"[^"\n]*"\s*:|\s*\[\s*"[^"\n]*"\s*,')
_MARKDOWN_SIGN = re.compile(r"^(?:#{1,6} \w|```|~~~|- (?:\[[ x]\] |TODO ))|\[\[\w|\w\]\(|\*\*\w", re.MULTILINE)


def prose_of(
    rows: Iterator[str], path: Path, homes: Homes, options: ReadOptions, private_names: PrivateNames, findings: Findings
) -> Prose | Skip:
    suffix = path.suffix.lower()
    rows = map(without_paste_marks, rows)
    first_rows = list(islice(rows, _SAMPLE_ROWS))
    rows = chain(first_rows, rows)
    sample = [row[:_SAMPLE_WIDTH] for row in first_rows]
    start = "\n".join(sample) + "\n"
    if suffix in MARKDOWN_SUFFIXES or frontmatter_of(start):
        return _note(gather_note(rows), path, homes, options, private_names, findings)
    if suffix in _JSON_SUFFIXES or _JSON.match(start):
        return Prose(_messages(telegram.messages(rows), options))
    if suffix in SUBTITLE_SUFFIXES or subtitles.is_subtitles(sample):
        return Prose(subtitles.speech(rows), in_paragraphs=True)
    chat = Chat(sample)
    is_chat = chat.is_export() or chat.is_conversation()
    if is_chat and data.are_written_by_programs(chat.heads):
        raise UnreadableError(refusals.LOG)
    if chat.is_export():
        return Prose(_messages(Chat(rows).lines(is_export=True), options))
    if form_of(sample):
        raise UnreadableError(refusals.WORD_LIST)
    if not is_chat and (refusal := refusals.LOG if suffix == ".log" else data.refusal_of(sample)):
        raise UnreadableError(refusal)
    # Standard input has no name to go by.
    if not suffix and _MARKDOWN_SIGN.search(start):
        return _note(gather_note(rows), path, homes, options, private_names, findings)
    lines, in_paragraphs = plaintext.read_text(rows, findings)
    if in_paragraphs:
        return Prose(map(plaintext.without_typed_markup, lines), in_paragraphs=True)
    return Prose(_messages(lines, options))


def _messages(lines: Iterable[str], options: ReadOptions) -> Iterable[str]:
    """A packer must learn messages as they were typed, with their *bold* marks."""
    return lines if options.keep_lines else map(plaintext.without_typed_markup, lines)


def _note(
    note: str, path: Path, homes: Homes, options: ReadOptions, private_names: PrivateNames, findings: Findings
) -> Prose | Skip:
    from flashgram.text.sources import markdown  # slow to load, and plain text needs none of it

    if why := reason_to_withhold(note, options):
        return why
    note, fields = dialects.split_joplin_item(note)
    frontmatter = frontmatter_of(note)
    if markdown.is_drawing(frontmatter):
        return Skip.DRAWING
    if homes.workspace or dialects.is_dendron_note(note, frontmatter):
        note = dialects.from_dendron(note)
    if homes.graph and "::" in note:
        note = logseq.without_page_properties(note)
    title = note.partition("\n")[0] if fields else f"{path.stem if path.suffix else ''} {title_of(frontmatter)}"
    lines = markdown.note_lines(note, findings, private_names, path.stem)
    return Prose(without_pasted_heads(lines), is_note=True, title=title)
