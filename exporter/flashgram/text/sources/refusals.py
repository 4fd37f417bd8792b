"""The kinds of file that are not read, and what to do about each."""

from pathlib import Path

from flashgram.text.report import UnreadableError
from flashgram.text.sources.walk import MARKDOWN_SUFFIXES

_SAVE_AS_TEXT = "Save its text as a .md or .txt file."
TABLE = (
    "is a table, which is not read. Save the column that holds the text as a .txt file. "
    'A word list for `flashgram export` needs the columns "word" and "count", and cards need --for answers.'
)
DATA = (
    "holds next to no prose: its rows look like a log, a table or a list of data. Save the text in them alone, "
    "one a line. A word list needs a word and a count a row. If it is all prose, name it .md."
)
WORD_LIST = "is a word list, which only `flashgram export` takes, as a source of its own."
_ARPA = (
    "is a model in the ARPA format, not text. Name the text that it was trained on, or the file of `flashgram train`."
)
_ORG = "is an Org file, which is not read. Convert it to Markdown, as `pandoc -t gfm` does."
_WEB_PAGE = f"is HTML or XML, which is not read. {_SAVE_AS_TEXT} Telegram can export a chat as JSON."
_OTHER = f"is not Markdown or plain text. {_SAVE_AS_TEXT}"

_BY_SUFFIX = {
    **dict.fromkeys([".csv", ".tsv"], TABLE),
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


def check_suffix(path: Path, is_tokenized: bool, takes_cards: bool) -> None:
    """Tokenized text is taken as it is, so it may well lie in a .csv file."""
    refusal = _BY_SUFFIX.get(path.suffix.lower())
    if refusal and not (is_tokenized and refusal in (TABLE, _ORG)) and not (takes_cards and refusal == TABLE):
        raise UnreadableError(refusal)


def check_start(first_rows: list[str], path: Path, is_tokenized: bool) -> None:
    """A note or a tokenized text may start with anything but the mark of an ARPA file."""
    start = next((row.lstrip()[:20].lower() for row in first_rows if row.strip() and not row.startswith("# ")), "")
    refusal = next((refusal for starts, refusal in _BY_START.items() if start.startswith(starts)), None)
    if refusal == _ARPA or (refusal and not is_tokenized and path.suffix.lower() not in MARKDOWN_SUFFIXES):
        raise UnreadableError(refusal)
