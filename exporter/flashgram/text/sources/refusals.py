"""The kinds of file that are not read, and what to do about each."""

from pathlib import Path

from flashgram.text.report import UnreadableError

_SAVE_AS_TEXT = "Save its text as a .md or .txt file."
TABLE = "is a table, which is not read. Save the column that holds the text as a .txt file."
ORG = "is an Org file, which is not read. Convert it to Markdown, as `pandoc -t gfm` does."
WEB_PAGE = f"is HTML or XML, which is not read. {_SAVE_AS_TEXT} Telegram can export a chat as JSON."
_REFUSALS = {
    **dict.fromkeys([".csv", ".tsv"], TABLE),
    **dict.fromkeys([".htm", ".html", ".xml", ".enex", ".opml"], WEB_PAGE),
    **dict.fromkeys([".gz", ".jex", ".tar", ".zip"], "is an archive. Unpack it first."),
    **dict.fromkeys(
        [".canvas", ".doc", ".docx", ".epub", ".ipynb", ".odt", ".pdf", ".rtf", ".tex", ".xlsx", ".yaml", ".yml"],
        f"is not Markdown or plain text. {_SAVE_AS_TEXT}",
    ),
    ".org": ORG,
}


def check_suffix(path: Path, is_tokenized: bool) -> None:
    """Tokenized text is taken as it is, so it may well lie in a .csv file."""
    refusal = _REFUSALS.get(path.suffix.lower())
    if refusal and not (is_tokenized and refusal in (TABLE, ORG)):
        raise UnreadableError(refusal)
