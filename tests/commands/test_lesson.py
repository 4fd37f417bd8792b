"""The lesson's transcripts and the tour's bytes are what the commands and the console give."""

import re
import shlex
from collections import Counter
from itertools import pairwise
from pathlib import Path

import pytest

from sketches import flashgram

ROOT = Path(__file__).parents[2]
LESSON, TOUR = ((ROOT / "docs" / name).read_text("utf-8") for name in ("lesson.md", "internals/tour.md"))
NOTES = ROOT / "examples/vault/Electronics"


def exported(command, folder):
    *options, _, name = shlex.split(command)
    flashgram("export", ROOT / options[0], *options[1:], "-o", folder / name).check_returncode()
    return folder / name


def assert_console_agrees(model, page):
    transcript = "".join(re.findall(r"^```text\n(.*?)^```", page, re.MULTILINE | re.DOTALL))
    typed = "".join(f"{line[2:]}\n" for line in transcript.splitlines() if line.startswith(">"))
    result = flashgram("chat", model, "--reference", "--echo", stdin=typed)
    notices = re.findall(r"^\(\w+\)$", transcript, re.MULTILINE)  # in a pipe, they go to standard error
    assert typed and re.findall(r"\(\w+\)$", result.stderr, re.MULTILINE) == notices
    assert list(map(str.rstrip, result.stdout.splitlines())) == [
        line for line in transcript.splitlines() if line not in notices
    ]


@pytest.mark.parametrize("part", LESSON.split("\nflashgram export ")[1:], ids=["bigram", "trigram", "default"])
def test_the_lessons_transcripts(part, tmp_path):
    assert_console_agrees(exported(part.splitlines()[0], tmp_path), part)


def test_the_tour_shows_the_real_sentence_counts_bytes_and_reply(tmp_path):
    model = exported(re.search(r"^flashgram export (.*)", LESSON, re.MULTILINE)[1], tmp_path)
    sentence, tokens = re.findall(r"^    (.*)", TOUR, re.MULTILINE)
    text = flashgram("text", NOTES).stdout
    assert sentence in (NOTES / "Capacitors.md").read_text("utf-8") and tokens in text.splitlines()

    after = Counter(
        word for line in text.splitlines() for last, word in pairwise([*line.split(), ""]) if last == "voltage"
    )
    assert f"Count, of {after.total()} " in TOUR
    assert f'"voltage" {after.total()} times, and {after["across"]} of those' in LESSON
    [row] = re.findall(r"^FG_ROW.*", TOUR, re.MULTILINE)
    assert row in (model / "lib/flashgram/notes_model.h").read_text("utf-8").splitlines()
    table = re.findall(r"^\| (\S+) \| (\d+) \| (\d+) \| (\d+) \|", TOUR, re.MULTILINE)
    assert sum(int(count) for _, count, _, _ in table) == after.total()
    for word, count, weight, so_far in table:
        assert word == "(other)" or after[word.strip('"')] == int(count)
        assert f"{word} {weight}" in row and re.search(rf"\d,\d+,{so_far}\b", row)
    assert_console_agrees(model, TOUR)


def test_the_tour_passes_through_eight_files_that_exist():
    files = re.findall(r"^\*\*\d\. \[.*?\]\((.*?)\)", TOUR, re.MULTILINE)
    assert len(files) == 8 and all((ROOT / "docs/internals" / file).is_file() for file in files)
