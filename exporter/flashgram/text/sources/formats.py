"""Choose the reader for a file by its name and its first rows, or say why there is none."""

import re
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path

from flashgram.text.decoding import gather
from flashgram.text.report import Findings, UnreadableError
from flashgram.text.sources.apps import Homes
from flashgram.text.sources.dialects import frontmatter_of
from flashgram.text.sources.options import ReadOptions
from flashgram.text.sources.selection import JSON_SUFFIXES, MARKDOWN_SUFFIXES, SUBTITLE_SUFFIXES, PrivateNames
from flashgram.text.sources.words import Prose
from flashgram.text.tokenizer import Splitting

_TABLE = (
    "is a table, which is not read. Save the column that holds the text as a .txt file. "
    'A word list for `flashgram export` needs the columns "word" and "count", and cards need --for answers.'
)
_ARPA = "is a model in the ARPA format. Name the text that it was trained on, or the file of `flashgram train`."
_ORG = "is an Org file, which is not read. Convert it to Markdown, as `pandoc -t gfm` does."
_OTHER = "is not Markdown or plain text. Save its text as a .md or .txt file."
_WEB_PAGE = f"{_OTHER} Telegram can export a chat as JSON."
_REFUSED_SUFFIXES = {
    ".csv .tsv": _TABLE,
    ".org": _ORG,
    ".htm .html .xml .enex .opml": _WEB_PAGE,
    ".gz .jex .tar .zip": "is an archive. Unpack it first.",
    ".canvas .doc .docx .epub .ipynb .odt .pdf .rtf .tex .xlsx .eml .ini .mbox .sql .toml .yaml .yml": _OTHER,
}
_REFUSED_STARTS = {
    ("\\data\\",): _ARPA,
    ("<!doctype", "<html", "<?xml"): _WEB_PAGE,
    ("#+title:", "#+author:", "#+startup:", ":properties:"): _ORG,
    ("{\\rtf", "%pdf-", "begin:vcard", "begin:vcalendar"): _OTHER,
}
_JSON = re.compile(r'(?:[\w.]+ = )?\s*(?:\[\s*)?\{\s*"[^"\n]*"\s*:|\s*\[\s*"[^"\n]*"\s*,')
_MARKDOWN_SIGN = re.compile(r"^(?:#{1,6} \w|```|~~~|- (?:\[[ x]\] |TODO ))|\[\[\w|\w\]\(|\*\*\w", re.MULTILINE)
_COLOUR_CODE = re.compile(r"\x1b\[[0-9;]*m")
_SAMPLE_ROWS, _SAMPLE_WIDTH = 1000, 2000


def prose_of(
    rows: Iterator[str], path: Path, homes: Homes, options: ReadOptions, private_names: PrivateNames, findings: Findings
) -> Prose:
    suffix, is_tokenized = path.suffix.lower(), options.splitting is Splitting.TOKENIZED
    allowed = (_TABLE, _ORG) if is_tokenized else (_TABLE,) if options.keep_notes else ()
    for suffixes, refusal in _REFUSED_SUFFIXES.items():
        if suffix in suffixes.split() and refusal not in allowed:
            raise UnreadableError(refusal)
    rows = rows if is_tokenized else map(_without_paste_marks, rows)
    first_rows = list(islice(rows, _SAMPLE_ROWS))
    rows, sample = chain(first_rows, rows), [row[:_SAMPLE_WIDTH] for row in first_rows]
    first = next((row.lstrip().lower() for row in sample if row.strip() and not row.startswith("# ")), "")
    for starts, refusal in _REFUSED_STARTS.items():  # a note, and tokenized text, may start with all but ARPA's mark
        if first.startswith(starts) and (refusal == _ARPA or not (is_tokenized or suffix in MARKDOWN_SUFFIXES)):
            raise UnreadableError(refusal)
    if is_tokenized:
        return Prose(rows)

    # Tokenized text is read in less time than the readers take to load, and plain text needs no Markdown parser.
    from flashgram.text.sources import cards, plaintext, subtitles, telegram

    start = "\n".join(sample) + "\n"
    is_json = suffix in JSON_SUFFIXES or _JSON.match(start)
    is_unnamed_note = not (suffix or is_json) and _MARKDOWN_SIGN.search(start) and not plaintext.is_chat(sample)
    if suffix in MARKDOWN_SUFFIXES or is_unnamed_note or frontmatter_of(start):
        from flashgram.text.sources.markdown import read_note

        return read_note(gather(rows), path, homes, options, private_names, findings)
    if options.keep_notes and cards.is_table(sample, suffix):
        return Prose(cards.cards(list(rows)), is_deck=True)
    if suffix in SUBTITLE_SUFFIXES or subtitles.is_subtitles(sample):
        return Prose(subtitles.speech(rows), in_paragraphs=True)
    lines, in_paragraphs = (
        (telegram.messages(rows), False) if is_json else plaintext.read_text(rows, findings, options.keep_lines)
    )
    if in_paragraphs or not options.keep_lines:  # a model for messages learns them as typed, with their *bold*
        lines = map(plaintext.without_typed_markup, lines)
    return Prose(map(plaintext.without_entities, lines), in_paragraphs=in_paragraphs, names=[path.stem])


def _without_paste_marks(row: str) -> str:
    """Undo what pasting brings along and would hide a marker such as "# " from the parser."""
    if "\x1b" in row or "\xa0" in row:
        row = _COLOUR_CODE.sub("", row)
        indent = len(row) - len(row.lstrip())  # there, plain spaces would make code of the row
        return row[:indent] + row[indent:].replace("\xa0", " ")
    return row
