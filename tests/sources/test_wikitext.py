"""The real `datasets`, offline, on a folder laid out as the hub's repository is."""

import sys

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from flashgram import FlashgramError
from flashgram.text.sources import wikitext
from flashgram.text.tokenizer import Splitting
from vaults import lines_of, read

ROWS = {
    "train": [
        "",
        " = Mill = \n",
        "",
        " The mill 's well @-@ known <unk> ground 1 @,@ 200 @.@ 5 sacks . \n",
        " = Goals ; A = \n",
        "",
        " = = Later years = = \n",
        "",
        " = Weir = \n",
        "",
        " It holds water . \n",
    ],
    "validation": [" = Pond = \n"],
    "test": [" = Brook = \n"],
}


@pytest.fixture(autouse=True)
def offline(tmp_path, monkeypatch):
    import datasets
    import huggingface_hub.constants

    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_OFFLINE", True)
    monkeypatch.setattr(datasets.config, "HF_HUB_OFFLINE", True)
    monkeypatch.setattr(datasets.config, "HF_DATASETS_CACHE", tmp_path / "cache")
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def repository(tmp_path):
    """`datasets` prefers a folder of the repository's name to the hub."""
    card = "---\nconfigs:\n"
    for name in wikitext.NAMES:
        folder = tmp_path / "Salesforce" / "wikitext" / name
        folder.mkdir(parents=True)
        card += f"- config_name: {name}\n  data_files:\n"
        for split, rows in ROWS.items():
            pq.write_table(pa.table({"text": rows}), folder / f"{split}-00000-of-00001.parquet")
            card += f"  - split: {split}\n    path: {name}/{split}-*\n"
    (folder.parent / "README.md").write_text(card + "---\n")


@pytest.mark.parametrize("name", wikitext.NAMES)
def test_prose_with_articles_as_documents(repository, name):
    corpus, report = read(name)
    assert lines_of(corpus) == [
        "mill",
        "the mill's well-known <unk> ground 1,200.5 sacks .",
        "goals ; a",
        "later years",
        "weir",
        "it holds water .",
    ]
    assert "<unk>" not in corpus.words
    assert [corpus.words[token] for token in corpus.tokens[corpus.document_starts]] == ["mill", "weir"]
    assert (report.rows, report.blank_rows) == (11, 5)


def test_tokenized_and_other_splits(repository):
    assert lines_of(read("wikitext-2-v1", splitting=Splitting.TOKENIZED)[0]) == [r.strip() for r in ROWS["train"] if r]
    assert lines_of(read("wikitext-2-v1", split="test")[0]) == ["brook"]
    with pytest.raises(FlashgramError, match="no split dev"):
        read("wikitext-2-v1", split="dev")


def test_offline():
    with pytest.raises(FlashgramError, match=r"could not be downloaded.*\nIt needs the internet once"):
        read("wikitext-2-v1")


def test_without_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "datasets", None)
    with pytest.raises(FlashgramError, match="pip install datasets"):
        read("wikitext-2-v1")
