"""The public sentences that the ready-made models learn from. README.md says how to lay out their folder."""

import csv
import math
import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

_TATOEBA_CODES = {
    "ru": "rus", "uk": "ukr", "it": "ita", "pl": "pol", "de": "deu", "es": "spa", "pt": "por", "fr": "fra", "nl": "nld",
}  # fmt: skip
_OTHER_LANGUAGES = "fin swe nob dan ces slk hun ron hrv slv tur cat ind tgl ell bul cmn jpn"
_USABLE = re.compile(r"[^<>{}]{3,120}")  # brackets would be taken for a template's
_WORD = re.compile(r"[\w']+")


def tatoeba(folder: Path, language: str) -> list[str]:
    codes = _OTHER_LANGUAGES.split() if language == "others" else [_TATOEBA_CODES.get(language, "eng")]
    return _sentences(path for code in codes for path in sorted(folder.glob(f"LASER/data/tatoeba/v1/tatoeba.*.{code}")))


def common_voice(folder: Path, language: str) -> list[str]:
    """The files that README.md names, which are all CC0."""
    names = {"sentence-collector", "jf99", "frasi", "bakwc1", "highsource-de-ru-translations"}
    paths = sorted(folder.glob(f"common-voice/server/data/{language}/*.txt"))
    return _sentences(path for path in paths if path.stem in names or path.stem.startswith("issue2259"))


def self_dialogues(folder: Path) -> list[str]:
    blocked = set((folder / "self_dialogue_corpus/blocked_workers.txt").read_text("utf-8").split())
    turns = []
    for path in sorted(folder.glob("self_dialogue_corpus/corpus/*/*.csv")):
        with path.open(encoding="utf-8", newline="") as file:
            rows = [row for row in csv.DictReader(file) if row["WorkerId"] not in blocked and not row.get("Reject")]
        turns += [text for row in rows for column, text in row.items() if column.startswith("Answer.sentence") and text]
    sentences = (sentence for turn in turns for sentence in re.split(r"(?<=[.?!]) (?=[A-Z])", " ".join(turn.split())))
    return _usable(sentences)


def most_like(wanted: list[str], sentences: list[str], count: int) -> list[str]:
    """By the difference of cross-entropies under two unigram models (Moore and Lewis, 2010), in their old order."""
    rows = list(map(words_in, sentences))
    own = Counter(word for line in wanted for word in words_in(line))
    general = Counter(word for row in rows for word in row)
    scale = general.total() / own.total()
    gain = {word: math.log(0.3 + 0.7 * scale * own[word] / times) for word, times in general.items()}
    scores = [sum(map(gain.__getitem__, row)) / (len(row) + 1) for row in rows]
    best = sorted(range(len(rows)), key=scores.__getitem__, reverse=True)[:count]
    return [sentences[number] for number in sorted(best)]


def words_in(line: str) -> list[str]:
    return _WORD.findall(line.lower())


def _sentences(paths: Iterable[Path]) -> list[str]:
    lines = (line.replace("’", "'").strip(' "«»“”') for path in paths for line in path.read_text("utf-8").splitlines())
    return _usable(lines)


def _usable(lines: Iterable[str]) -> list[str]:
    return [line for line in dict.fromkeys(lines) if _USABLE.fullmatch(line)]
