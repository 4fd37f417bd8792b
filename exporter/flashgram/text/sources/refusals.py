"""The kinds of file that are not read, and what to do about each."""

from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path

from flashgram.text.corpus.tokenizer import Splitting
from flashgram.text.report import UnreadableError
from flashgram.text.sources.options import ReadOptions
from flashgram.text.sources.walk import MARKDOWN_SUFFIXES

_SAVE_AS_TEXT = "Save its text as a .md or .txt file."
_TABLE = (
    "is a table, which is not read. Save the column that holds the text as a .txt file. "
    'A word list for `flashgram export` needs the columns "word" and "count", and cards need --for answers.'
)
_ARPA = (
    "is a model in the ARPA format, not text. Name the text that it was trained on, or the file of `flashgram train`."
)
_ORG = "is an Org file, which is not read. Convert it to Markdown, as `pandoc -t gfm` does."
_WEB_PAGE = f"is HTML or XML, which is not read. {_SAVE_AS_TEXT} Telegram can export a chat as JSON."
_OTHER = f"is not Markdown or plain text. {_SAVE_AS_TEXT}"

_BY_SUFFIX = {
    **dict.fromkeys([".csv", ".tsv"], _TABLE),
    **dict.fromkeys([".htm", ".html", ".xml", ".enex", ".opml"], _WEB_PAGE),
    **dict.fromkeys([".gz", ".jex", ".tar", ".zip"], "is an archive. Unpack it first."),
    **dict.fromkeys([".canvas", ".doc", ".docx", ".epub", ".ipynb", ".odt", ".pdf", ".rtf", ".tex", ".xlsx"], _OTHER),
    **dict.fromkeys([".eml", ".ini", ".mbox", ".sql", ".toml", ".yaml", ".yml"], _OTHER),
    ".org": _ORG,
}
_BY_START = {
    ("\\data\\",): _ARPA,
    ("<!doctype", "<html", "<?xml"): _WEB_PAGE,
    ("#+title:", "#+author:", "#+startup:", ":properties:"): _ORG,
    ("{\\rtf", "%pdf-", "begin:vcard", "begin:vcalendar"): _OTHER,
}


def unless_refused(rows: Iterator[str], path: Path, options: ReadOptions) -> Iterator[str]:
    """Tokenized text is taken as it is, even from a .csv file. It, and a note, may start with all but ARPA's mark."""
    suffix, is_tokenized = path.suffix.lower(), options.splitting is Splitting.TOKENIZED
    refusal = _BY_SUFFIX.get(suffix)
    if refusal and not (is_tokenized and refusal in (_TABLE, _ORG)) and not (options.keep_notes and refusal == _TABLE):
        raise UnreadableError(refusal)
    first_rows = list(islice(rows, 20))
    start = next((row.lstrip()[:20].lower() for row in first_rows if row.strip() and not row.startswith("# ")), "")
    refusal = next((refusal for starts, refusal in _BY_START.items() if start.startswith(starts)), None)
    if refusal == _ARPA or (refusal and not is_tokenized and suffix not in MARKDOWN_SUFFIXES):
        raise UnreadableError(refusal)
    return chain(first_rows, rows)
