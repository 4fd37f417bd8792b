"""The C kernel's answers against the Python reference, and on a simulated Uno."""

import random
from dataclasses import replace
from pathlib import Path

import pytest

import flashgram
from flashgram import FlashgramError
from flashgram.boards import BOARDS
from flashgram.image.answers import read_cards
from flashgram.image.layout import Section
from flashgram.image.writer import pack
from flashgram.reference.consoles import AnswersConsole
from flashgram.runtime.model import ImageModel
from flashgram_host.link.connection import connect
from flashgram_host.link.verify import verify
from flashgram_host.simulator.simavr import simulate
from random_models import random_text
from sketches import build

VAULT = Path(__file__).parents[2] / "examples" / "vault"
OTHER_SCRIPTS = (
    "Катушка,Это деталь.\n電池,電気をためる。\nC++,A language\nWho are you?,A board.\nnews,What is new\nnew,Not old\n"
)


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    folder = tmp_path_factory.mktemp("answers")
    (folder / "cards.csv").write_text(OTHER_SCRIPTS, "utf-8")
    return flashgram.export([VAULT, folder / "cards.csv"], folder / "board", purpose="answers")


@pytest.mark.parametrize("seed", range(4))
def test_random_questions(native, exported, seed):
    rng, console = random.Random(seed), AnswersConsole(exported.model.image)
    names = [name.text.decode() for card in read_cards(exported.model.reader.contents) for name in card.names]
    words = [*" ".join(names).split(), *OTHER_SCRIPTS.replace(",", " ").split() * 9, *["what", "is", "the", "was"] * 30]
    lines = [
        "",
        "",
        f"/seed {seed}",
        "",
        "/help",
        "/next a",
        "電池は？",
        "News",
        "who are you",
        *[rng.choice(names)] * 6,
    ]
    for _ in range(8):
        lines += [*console.trial_lines(rng, lambda: random_text(rng, words)), ""]
        lines += [" ".join(rng.choices(words, k=rng.choice([1, 2, 3, 22]))) for _ in range(9)]
    session = "".join(f"{line}\n" for line in lines).encode()
    expected = console.start() + console.feed(session)
    assert native("answers_console", exported.model.image, typed=session).split(b"\r\n> ") == expected.split(b"\r\n> ")
    assert 0.1 < expected.count(b"knows nothing") / len(lines) < 0.6


def test_kernel_and_reference_refuse_the_same_damaged_sections(tmp_path):
    (tmp_path / "cards.csv").write_text(OTHER_SCRIPTS, "utf-8")
    contents = flashgram.export(tmp_path / "cards.csv", tmp_path / "board", purpose="answers").model.reader.contents
    section, verdicts = contents.sections[Section.ANSWERS], []

    def refuses(call, *arguments):
        try:
            call(*arguments)
        except FlashgramError as error:
            return "damaged" in str(error)
        return False

    for at in range(len(section)):
        for byte in {0, 255, section[at] ^ 1} - {section[at]}:
            damaged = replace(contents, sections={Section.ANSWERS: section[:at] + bytes([byte]) + section[at + 1 :]})
            verdicts.append(refuses(ImageModel, pack(damaged)))
            assert verdicts[-1] == refuses(read_cards, damaged), (at, byte)
    assert 0.3 < sum(verdicts) / len(verdicts) < 1


def test_a_simulated_uno_agrees(exported):
    firmware = build(exported.directory).firmware.hex
    with simulate(BOARDS["uno"], firmware, realtime=False) as board, connect(board.port) as link:
        assert verify(link, exported.model, 500).words >= 500
