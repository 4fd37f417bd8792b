"""How sources are read."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from flashgram.text.corpus.tokenizer import Splitting


@dataclass(frozen=True)
class ReadOptions:
    splitting: Splitting = Splitting.PROSE
    exclude: Sequence[str] = ()
    """Patterns as in .gitignore. One that matches nothing is an error."""
    ban: Sequence[Path] = ()
    """Files of words and phrases that become UNKNOWN."""
    encoding: str = "utf-8"
    """Of all files that have no byte order mark."""
    split: str = "train"
    """Which part of a WikiText set: train, validation or test."""
    include_private: bool = False
    """Also read the notes that are marked `private: true`, `publish: false` or `draft: true`."""
    remembered_excludes: Sequence[str] = ()
    """Patterns of an earlier export, which may match nothing."""
    remembered_bans: Sequence[str] = ()
    """Entries of an earlier export, as in `ReadReport.ban_entries`."""
    remembered_fingerprints: Sequence[str] | None = None
    """`ReadReport.fingerprints` of an earlier export, or none yet. With None, no fingerprints are taken."""
    keep_lines: bool = False
    """Fill `Corpus.lines`. Lines are then not split into sentences, and one without a word, such as ":)", stays."""
    keep_notes: bool = False
    """Fill `Corpus.notes`, and read a table of two columns as cards."""
