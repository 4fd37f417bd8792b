"""Choose the reader for a file, by its name and its first rows."""

import csv
import re
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path

from flashgram.text.decoding import gather_note
from flashgram.text.privacy.comments import without_comments
from flashgram.text.report import Guessed, Skip, UnreadableError
from flashgram.text.sources import dendron, joplin, logseq, markdown, plaintext, subtitles, telegram, whatsapp
from flashgram.text.sources.cleaning import without_paste_marks
from flashgram.text.sources.frontmatter import frontmatter_of, title_of
from flashgram.text.sources.links import PrivateNames
from flashgram.text.sources.options import ReadOptions
from flashgram.text.sources.refusals import ORG, TABLE, WEB_PAGE
from flashgram.text.sources.selection import reason_to_withhold
from flashgram.text.sources.walk import MARKDOWN_SUFFIXES, SUBTITLE_SUFFIXES
from flashgram.text.sources.words import Prose

_SAMPLE_ROWS = 200
_SAMPLE_WIDTH = 2000
_JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
_JSON = re.compile(r'\s*(?:\[\s*)?\{\s*"[^"\n]*"\s*:|\s*\[\s*"[^"\n]*"\s*,')
_REFUSED_STARTS = {
    re.compile(r"\s*<(?:!doctype|html|\?xml)", re.IGNORECASE): WEB_PAGE,
    re.compile(r"\s*(?:#\+(?:title|author|startup):|:PROPERTIES:)", re.IGNORECASE): ORG,
}
_MARKDOWN_SIGN = re.compile(r"^(?:#{1,6} \w|```|~~~|- (?:\[[ x]\] |TODO ))|\[\[\w|\w\]\(|\*\*\w", re.MULTILINE)
_UNSPACED_SEPARATOR = re.compile(r"[,;\t]\S")


def prose_of(
    rows: Iterator[str], path: Path, options: ReadOptions, private_names: PrivateNames, guessed: Guessed
) -> Prose | Skip:
    suffix = path.suffix.lower()
    rows = map(without_paste_marks, rows)
    first_rows = list(islice(rows, _SAMPLE_ROWS))
    rows = chain(first_rows, rows)
    sample = [row[:_SAMPLE_WIDTH] for row in first_rows]
    start = "\n".join(sample) + "\n"
    is_named_note = suffix in MARKDOWN_SUFFIXES
    if is_named_note and whatsapp.is_nothing_but_chat(sample):
        return Prose(whatsapp.messages(without_comments(rows, guessed)))
    if is_named_note or frontmatter_of(start):
        return _note(gather_note(rows), path, options, private_names, guessed)
    if suffix in _JSON_SUFFIXES or _JSON.match(start):
        return Prose(telegram.messages(rows))
    if whatsapp.is_chat(sample):
        return Prose(whatsapp.messages(rows))
    if telegram.is_copied_chat(sample):
        return Prose(telegram.copied_messages(rows))
    if suffix in SUBTITLE_SUFFIXES or subtitles.is_subtitles(sample):
        return Prose(subtitles.speech(rows), in_paragraphs=True)
    if refusal := next((refusal for sign, refusal in _REFUSED_STARTS.items() if sign.match(start)), None):
        raise UnreadableError(refusal)
    # Standard input has no name to go by.
    if not suffix and _MARKDOWN_SIGN.search(start):
        return _note(gather_note(rows), path, options, private_names, guessed)
    if not suffix and _is_table(sample):
        raise UnreadableError(TABLE)
    lines, in_paragraphs = plaintext.read_text(rows, guessed)
    is_as_typed = options.keep_lines and not in_paragraphs
    return Prose(lines if is_as_typed else map(plaintext.without_typed_markup, lines), in_paragraphs=in_paragraphs)


def _note(note: str, path: Path, options: ReadOptions, private_names: PrivateNames, guessed: Guessed) -> Prose | Skip:
    if why := reason_to_withhold(note, options):
        return why
    note, fields = joplin.split_item(note)
    frontmatter = frontmatter_of(note)
    if markdown.is_drawing(frontmatter):
        return Skip.DRAWING
    folders = path.resolve().parents if "[[" in note or "::" in note or "LOCAL_ONLY" in note else ()
    if any(map(dendron.is_workspace, folders)) or dendron.is_dendron_note(note, frontmatter):
        note = dendron.as_obsidian(note)
    if "::" in note and any(map(logseq.is_graph, folders)):
        note = logseq.without_page_properties(note)
    title = note.partition("\n")[0] if fields else f"{path.stem if path.suffix else ''} {title_of(note)}"
    return Prose(markdown.note_lines(note, guessed, private_names, path.stem), is_note=True, title=title)


def _is_table(sample: list[str]) -> bool:
    """A head whose cells no space parts, and rows that all have as many cells."""
    if len(sample) < 3 or not (separator := _UNSPACED_SEPARATOR.search(sample[0])):
        return False
    try:
        return len({len(cells) for cells in csv.reader(sample[:20], delimiter=separator[0][0]) if cells}) == 1
    except csv.Error:
        return False
