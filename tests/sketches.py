"""Full-size models of made-up text, and ways to build and run sketches with them."""

import os
import subprocess
import sys
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from fits import fit_image
from flashgram.boards import BOARDS
from flashgram.fit.fitting import fit_untuned
from flashgram.fit.options import FitOptions
from flashgram.image.layout import PurposeName
from flashgram.render.project import write_project
from flashgram.text.tokenizer import Splitting
from flashgram_host.build.pio import Builder, Firmware
from flashgram_host.build.project import Project, open_project
from flashgram_host.build.toolchain import Choice
from lab_texts import corpus_of

FLASHGRAM = str(Path(sys.executable).with_name("flashgram"))
SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiouä"]


def made_up_lines(tokens, seed):
    """A Markov chain over words of Zipfian frequency, each with a few favourite followers."""
    rng = np.random.default_rng(seed)
    words = list(dict.fromkeys("".join(rng.choice(SYLLABLES, rng.integers(1, 5))) for _ in range(tokens // 25)))
    weights = 1 / np.arange(3, len(words) + 3)
    followers = rng.choice(len(words), (len(words), 8), p=weights / weights.sum()).tolist()
    strays = rng.choice(len(words), tokens, p=weights / weights.sum()).tolist()
    line, word = [], 0
    for stray, turn in zip(strays, rng.integers(0, 14, tokens).tolist(), strict=True):
        word = followers[word][turn] if turn < 8 else stray
        line.append(words[word])
        if turn == 13 and len(line) > 3:
            yield " ".join(line) + " ."
            line = []


@cache
def image_of(budget, seed=1, purpose=PurposeName.TYPING):
    corpus = corpus_of(list(made_up_lines(max(20_000, 3 * budget), seed)), Splitting.PROSE)
    fit = fit_image if purpose is PurposeName.WRITING else fit_untuned
    return fit(corpus, FitOptions(budget, purpose=purpose)).image


@dataclass
class Built:
    project: Project
    firmware: Firmware


def build(directory):
    project = open_project(directory)
    return Built(project, Builder(project, Choice.SYSTEM).build())


def build_console(name, directory):
    board = BOARDS[name]
    return build(write_project(image_of(board.budget), (), board, directory).directory)


def flashgram(*arguments, stdin=""):
    data = stdin.encode() if isinstance(stdin, str) else stdin
    result = subprocess.run([FLASHGRAM, *map(str, arguments)], input=data, capture_output=True, timeout=600)
    result.stdout, result.stderr = (
        output.decode().replace(os.linesep, "\n") for output in (result.stdout, result.stderr)
    )
    assert "Traceback" not in result.stderr, result.stderr
    return result


def read_until(port, ending, seconds=30):
    port.timeout = seconds
    data = port.read_until(ending)
    assert data.endswith(ending), data
    return data


def read_for(port, seconds):
    port.timeout = seconds
    return port.read(1 << 20)
