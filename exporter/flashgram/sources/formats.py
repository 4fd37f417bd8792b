"""Choose the reader for a file, by its name and its first rows."""

import csv
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

from flashgram.sources import dendron, joplin, logseq, markdown, plaintext, subtitles, telegram, whatsapp
from flashgram.sources.cleaning import without_paste_marks
from flashgram.sources.decoding import gather_note
from flashgram.sources.frontmatter import frontmatter_of
from flashgram.sources.links import PrivateNames
from flashgram.sources.options import ReadOptions
from flashgram.sources.report import Guessed, Skip, UnreadableError
from flashgram.sources.selection import reason_to_withhold
from flashgram.sources.walk import MARKDOWN_SUFFIXES

_SAMPLE_ROWS = 200
_SAMPLE_WIDTH = 2000
_SAVE_AS_TEXT = "Save its text as a .md or .txt file."
_TABLE = "is a table, which is not read. Save the column that holds the text as a .txt file."
_ORG = "is an Org file, which is not read. Convert it to Markdown, as `pandoc -t gfm` does."
_WEB_PAGE = f"is HTML or XML, which is not read. {_SAVE_AS_TEXT} Telegram can export a chat as JSON."
_REFUSALS = {
    **dict.fromkeys([".csv", ".tsv"], _TABLE),
    **dict.fromkeys([".htm", ".html", ".xml", ".enex", ".opml"], _WEB_PAGE),
    **dict.fromkeys([".gz", ".jex", ".tar", ".zip"], "is an archive. Unpack it first."),
    **dict.fromkeys(
        [".canvas", ".doc", ".docx", ".epub", ".ipynb", ".odt", ".pdf", ".rtf", ".tex", ".xlsx", ".yaml", ".yml"],
        f"is not Markdown or plain text. {_SAVE_AS_TEXT}",
    ),
    ".org": _ORG,
}
_JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
_JSON = re.compile(r'\s*(?:\[\s*)?\{\s*"[^"\n]*"\s*:|\s*\[\s*"[^"\n]*"\s*,')
_REFUSED_STARTS = {
    re.compile(r"\s*<(?:!doctype|html|\?xml)", re.IGNORECASE): _WEB_PAGE,
    re.compile(r"\s*(?:#\+(?:title|author|startup):|:PROPERTIES:)", re.IGNORECASE): _ORG,
}
_MARKDOWN_SIGN = re.compile(r"^(?:#{1,6} \w|```|~~~|- (?:\[[ x]\] |TODO ))|\[\[\w|\w\]\(|\*\*\w", re.MULTILINE)
_UNSPACED_SEPARATOR = re.compile(r"[,;\t]\S")


@dataclass(frozen=True)
class Prose:
    """What a reader makes of a file."""

    lines: Iterable[str]
    is_note: bool = False
    """A note is one document. Any other text may be cut into several."""
    in_paragraphs: bool = False
    """Whether the lines are still to be split into sentences."""


def check_suffix(path: Path, is_tokenized: bool) -> None:
    """Tokenized text is taken as it is, so it may well lie in a .csv file."""
    refusal = _REFUSALS.get(path.suffix.lower())
    if refusal and not (is_tokenized and refusal in (_TABLE, _ORG)):
        raise UnreadableError(refusal)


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
    if whatsapp.is_chat(sample[: 1 if is_named_note else None]) and whatsapp.is_chat(sample):
        return Prose(whatsapp.messages(rows))
    if is_named_note or frontmatter_of(start):
        return _note(gather_note(rows), path, options, private_names, guessed)
    if suffix in _JSON_SUFFIXES or _JSON.match(start):
        return Prose(telegram.messages(rows))
    if telegram.is_copied_chat(sample):
        return Prose(telegram.copied_messages(rows))
    if suffix in subtitles.SUFFIXES or subtitles.is_subtitles(sample):
        return Prose(subtitles.speech(rows), in_paragraphs=True)
    if refusal := next((refusal for sign, refusal in _REFUSED_STARTS.items() if sign.match(start)), None):
        raise UnreadableError(refusal)
    # Standard input has no name to go by.
    if not suffix and _MARKDOWN_SIGN.search(start):
        return _note(gather_note(rows), path, options, private_names, guessed)
    if not suffix and _is_table(sample):
        raise UnreadableError(_TABLE)
    lines, in_paragraphs = plaintext.read_text(rows, guessed)
    is_as_typed = options.keep_lines and not in_paragraphs
    return Prose(lines if is_as_typed else map(plaintext.without_typed_markup, lines), in_paragraphs=in_paragraphs)


def _note(note: str, path: Path, options: ReadOptions, private_names: PrivateNames, guessed: Guessed) -> Prose | Skip:
    if why := reason_to_withhold(note, options):
        return why
    note, _ = joplin.split_item(note)
    frontmatter = frontmatter_of(note)
    if markdown.is_drawing(frontmatter):
        return Skip.DRAWING
    folders = path.resolve().parents if "[[" in note or "::" in note or "LOCAL_ONLY" in note else ()
    if any(map(dendron.is_workspace, folders)) or dendron.is_dendron_note(note, frontmatter):
        note = dendron.as_obsidian(note)
    if "::" in note and any(map(logseq.is_graph, folders)):
        note = logseq.without_page_properties(note)
    return Prose(markdown.note_lines(note, guessed, private_names, path.stem), is_note=True)


def _is_table(sample: list[str]) -> bool:
    """A head whose cells no space parts, and rows that all have as many cells."""
    if len(sample) < 3 or not (separator := _UNSPACED_SEPARATOR.search(sample[0])):
        return False
    try:
        return len({len(cells) for cells in csv.reader(sample[:20], delimiter=separator[0][0]) if cells}) == 1
    except csv.Error:
        return False
