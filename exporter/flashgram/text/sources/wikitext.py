"""WikiText, through Hugging Face `datasets`."""

import re
from collections.abc import Iterable, Iterator

from flashgram.reporting import FlashgramError, Progress
from flashgram.text.tokenizer import Splitting

REPOSITORY = "Salesforce/wikitext"
NAMES = ("wikitext-2-v1", "wikitext-2-raw-v1", "wikitext-103-v1", "wikitext-103-raw-v1")
SPLITS = ("train", "validation", "test")
PLACEHOLDER = "<unk>"

_BATCH = 10_000
_TITLE = re.compile(r" ?= [^=].* = ?$")
_HEADING = re.compile(r"^(?:= ){1,6}(.*?)(?: =){1,6}$")
_SPLIT_SIGN = re.compile(r" @([-,.])@ ")
_CLITIC = re.compile(r" (?=(?:'(?:s|t|d|m|re|ve|ll)|n't)\b)")


def load_rows(name: str, split: str, progress: Progress) -> Iterator[str]:
    if split not in SPLITS:
        raise FlashgramError(f"WikiText has no split {split}. Choose one of {', '.join(SPLITS)}.")
    try:
        import datasets
    except ImportError:
        raise FlashgramError(f"{name} needs Hugging Face datasets. Run `pip install datasets`.") from None
    try:
        dataset = datasets.load_dataset(REPOSITORY, name, split=split)
    except Exception as error:  # the hub's client raises the errors of whichever HTTP library it has at the time
        cause = str(error).strip().partition("\n")[0] or type(error).__name__
        raise FlashgramError(
            f"{name} could not be downloaded: {cause}\nIt needs the internet once, and is read from a cache after that."
        ) from None
    for start in range(0, len(dataset), _BATCH):
        yield from (row.rstrip("\n") for row in dataset[start : start + _BATCH]["text"])
        progress(f"Reading {name}", min(start + _BATCH, len(dataset)), len(dataset))


def articles(rows: Iterable[str], splitting: Splitting) -> Iterator[Iterable[str]]:
    """An article starts at a title between blank rows; a legend's " = Goals ; A = " has text beside it."""
    article: list[str] = []
    read = str if splitting is Splitting.TOKENIZED else _as_prose
    for row in rows:
        if len(article) > 2 and not row.strip() and _TITLE.match(article[-1]) and not article[-2].strip():
            yield map(read, article[:-1])
            article = article[-1:]
        article.append(row)
    yield map(read, article)


def _as_prose(row: str) -> str:
    """Undo WikiText's own tokenization: "well @-@ known", "Ada 's" and "= = History = ="."""
    return _CLITIC.sub("", _SPLIT_SIGN.sub(r"\1", _HEADING.sub(r"\1", row.strip())))
