"""What was read, what was skipped, and why."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from enum import Enum
from pathlib import Path

from flashgram.reporting import FlashgramError


class Skip(Enum):
    """Why a file or folder was left out, worded to follow its name."""

    HIDDEN = "hidden, or node_modules"
    OBSIDIAN = "in Obsidian's excluded files"
    LOGSEQ = "hidden in Logseq, or its settings and backups"
    JOPLIN = "in Joplin's trash, or none of its notes"
    EXCLUDED = "matched by --exclude"
    MOVED = "excluded by an earlier export under another name (--forget reads them)"
    MARKED = "marked private, unpublished or draft (--include-private reads them)"
    LINK = "a link (name its target as a source to read it)"
    NOT_TEXT = "not a note"
    OTHER_FORMAT = "CSV, JSON or Org, which is not understood (save its text as .md or .txt)"
    BAN_LIST = "the ban list"
    EXPORT = "exported by flashgram"
    DRAWING = "a drawing"
    DUPLICATE = "the same text as an earlier note"
    EMPTY = "no prose"
    UNREADABLE = "unreadable, or not prose"


class Guesswork(Enum):
    """Why a part of a file was left out, although its author may have meant it as prose."""

    OPEN_COMMENT = "all that follows a comment that is never closed"
    AMBIGUOUS_COMMENT = "all that might be a comment, since the comment marks can be paired in several ways"
    OPEN_FENCE = "all that follows a code fence or block that is never closed"
    OPEN_FORMULA = "the paragraph after a $$ that is never closed"
    FRONTMATTER = "text at the top that looks like frontmatter, but is not well formed"
    INDENTED_CODE = "indented text that looks like code"
    SECRETS = "the lines under a heading or label that announces secrets"
    DATA = "the rows that look like a log, a table or a list of data"
    NEAR_COPY = "the lines that repeat another note, of which it is a near copy"


Guessed = Callable[[Guesswork], None]
"""Hears of each guess about one file."""
Found = Callable[[str], None]
"""Hears of each secret that a label gives away."""


class Findings:
    """What the reading of one file reports beside its lines."""

    def __init__(self) -> None:
        self.guesses: dict[Guesswork, None] = {}
        self.guessed: Guessed = self.guesses.setdefault
        self.secrets: list[str] = []
        self.found: Found = self.secrets.append
        self.rows = self.blank_rows = 0

    def counted(self, rows: Iterable[str]) -> Iterator[str]:
        for row in rows:
            self.rows += 1
            self.blank_rows += not row or row.isspace()
            yield row


class UnreadableError(FlashgramError):
    """One file cannot be read. The message is worded to follow its name."""


@dataclass
class ReadReport:
    """It names files, so it is for the user's eyes and never part of an export."""

    files: int = 0
    """Notes, text files and WikiText sets that gave words."""
    rows: int = 0
    """Their lines as they are stored."""
    blank_rows: int = 0
    banned: int = 0
    """Occurrences of banned words and phrases."""
    ban_entries: list[str] = field(default_factory=list)
    """Every entry that was in force, from files and from `ReadOptions.remembered_bans`."""
    unmatched_excludes: list[str] = field(default_factory=list)
    """Remembered patterns only, since a new one that matches nothing is an error."""
    idle_filters: list[str] = field(default_factory=list)
    """Excluded folders that are empty, and entries of an app's settings that match nothing."""
    fingerprints: list[str] = field(default_factory=list)
    """All to give as `ReadOptions.remembered_fingerprints` next time. They are hashes of private text."""
    skipped: dict[Skip, list[str]] = field(default_factory=lambda: defaultdict(list))
    guesses: dict[Guesswork, list[str]] = field(default_factory=lambda: defaultdict(list))
    warnings: list[str] = field(default_factory=list)

    def skip(self, path: Path, why: Skip) -> None:
        self.skipped[why].append(shown_name(path))

    def add(self, other: "ReadReport") -> None:
        self.files, self.banned = self.files + other.files, self.banned + other.banned
        self.rows, self.blank_rows = self.rows + other.rows, self.blank_rows + other.blank_rows
        self.warnings += other.warnings
        for why, names in other.skipped.items():
            self.skipped[why] += names
        for what, names in other.guesses.items():
            self.guesses[what] += names


def shown_name(path: Path) -> str:
    """An absolute path as the user would type it."""
    return str(path).removeprefix(f"{Path.cwd()}{os.sep}")
