"""The manual's tables against the code."""

import re
from pathlib import Path

from flashgram.reference.console import BANNER
from flashgram_host.link.connection import reference_link
from sketches import image_of

DOCS = Path(__file__).parents[2] / "docs"


def test_the_protocol_shows_every_command_with_an_example_that_works():
    page, link = (DOCS / "protocol.md").read_text(), reference_link(image_of(3_000))
    rows = re.findall(r"^\| `(/\w+).*?` \| `(.*?)` \| (`ok`)?", page, re.MULTILINE)
    assert {name for name, _, _ in rows} == set(re.findall(r"^/\w+", link.ask(b"/help").decode(), re.MULTILINE))
    for _, example, says_ok in rows:
        reply = link.ask(example.encode())
        assert not reply.startswith(b"error")
        assert (reply == b"ok\r\n") == bool(says_ok)
    assert BANNER.decode().strip() in page
