"""The manual's tables against the code."""

import re
from pathlib import Path

from flashgram.reference.console import BANNER, Console
from flashgram.reference.consoles import WritingConsole
from sketches import image_of
from small_models import reciting

DOCS = Path(__file__).parents[2] / "docs"


def test_the_protocol_shows_every_command_with_an_example_that_works():
    page, console = (DOCS / "protocol.md").read_text(), Console(image_of(3_000))
    rows = re.findall(r"^\| `(/\w+).*?` \| `(.*?)` \| (`ok`)?", page, re.MULTILINE)
    assert {name for name, _, _ in rows} == set(re.findall(r"^/\w+", console.help().decode(), re.MULTILINE))
    for _, example, says_ok in rows:
        reply = console.feed(f"{example}\n".encode()).removesuffix(b"> ")
        assert not reply.startswith(b"error")
        assert (reply == b"ok\r\n") == bool(says_ok)
    assert BANNER.decode().strip() in page


def test_the_writing_page_shows_each_command_of_its_console():
    examples = re.findall(r"\| `(/\w+ .*?)` \|", (DOCS / "writing.md").read_text("utf-8"))
    console = WritingConsole(reciting("duty", "cycle").image)
    assert {line.split()[0] for line in console.COMMANDS.removeprefix(Console.COMMANDS).decode().splitlines()} <= {
        e.split()[0] for e in examples
    }
    assert {console.feed(f"{example}\n".encode()) for example in examples} == {b"ok\r\n> "}
