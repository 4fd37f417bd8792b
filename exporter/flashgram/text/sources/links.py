"""Keep the names of excluded notes from coming in through the links of other notes."""

from collections.abc import Iterable
from urllib.parse import unquote

from flashgram.text.corpus.tokenizer import letter_runs

_SUFFIXES = ("md", "markdown", "mdown", "mkd", "qmd", "rmd", "txt", "org", "html")
_LITTLE_WORDS = frozenset({"and", "for", "the", "with", "das", "der", "die", "und"})


class PrivateNames:
    def __init__(self) -> None:
        self._notes: dict[str, set[str]] = {}  # under each name of a note, all its names
        self._folders: set[str] = set()
        self._public: set[str] = set()

    def add_note(self, names: Iterable[str]) -> None:
        """An excluded note's file name, title and aliases."""
        keys = {_name_key(name) for name in names} - {""}
        for key in sorted(keys):  # the order is part of a cache's key
            self._notes.setdefault(key, set()).update(keys)

    def add_folder(self, name: str) -> None:
        self._folders.add(_name_key(name))

    def add_public(self, names: Iterable[str]) -> None:
        """A name is no secret if a note that is read bears it too."""
        self._public.update(map(_name_key, names))

    def are_revealed(self, target: str, label: str) -> bool:
        """Whether a link leads to an excluded note, and its label has a word of that note's names or of the heading."""
        if not (self._notes or self._folders) or target.startswith(("http:", "https:")):
            return False
        path, _, heading = target.partition("#")
        name = _name_key(path)
        in_excluded_folder = not self._folders.isdisjoint(map(_name_key, path.split("/")[:-1]))
        if not in_excluded_folder and (name not in self._notes or name in self._public):
            return False
        shown = " ".join(letter_runs(label))
        for private in (name, " ".join(letter_runs(unquote(heading))), *self._notes.get(name, ())):
            telling = {word for word in private.split() if len(word) > 2} - _LITTLE_WORDS
            if private and (f" {private} " in f" {shown} " or shown in private or any(w in shown for w in telling)):
                return True
        return False


def _name_key(path: str) -> str:
    """The same for "Health/Bad%20knee.md" and "bad-knee". Logseq stores the page "a/b" as "a___b.md"."""
    name = unquote(path).replace("___", "/").replace("\\", "/").strip().rstrip("/").rpartition("/")[2]
    stem, dot, suffix = name.rpartition(".")
    return " ".join(letter_runs(stem if dot and suffix.lower() in _SUFFIXES else name)) or name
