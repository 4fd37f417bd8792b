"""`flashgram page`, without a browser."""

import base64
import getpass
import json
import re

import pytest

import flashgram as library
from flashgram import FlashgramError
from flashgram.boards import BOARDS
from flashgram.exporting.page import page as write_page
from flashgram.loading import CREDITS_FILE
from flashgram.render.project import write_project
from sketches import flashgram, image_of


def data_of(page):
    return json.loads(re.search(r"const DATA = (.*);", page)[1])


def test_an_unos_page_is_small_and_tells_nothing_of_where_it_was_made(tmp_path):
    uno = BOARDS["uno"]
    export = write_project(image_of(uno.budget), (), uno, tmp_path / "Zoë's diary").directory
    result = flashgram("page", export, "-o", tmp_path / "secret-name.html")
    assert (result.returncode, result.stdout) == (0, "")
    assert "holds words and phrases of your notes" in result.stderr
    page = (tmp_path / "secret-name.html").read_text("utf-8")
    assert len(library.load(export).stored) > 0.9 * uno.budget
    assert len(page.encode()) <= 250_000
    assert "holds words and phrases of the notes" in page
    assert "Permission is hereby granted" in page
    data = data_of(page)
    assert base64.b64decode(data["image"]) == library.load(export).image
    everything = page.encode() + base64.b64decode(data["kernel"])
    for private in ("diary", "secret-name", tmp_path.name, f"/{getpass.getuser()}/", library.__path__[0], "://"):
        assert private.encode() not in everything


def test_a_page_depends_on_the_model_alone(released, tmp_path):
    (tmp_path / "bare.bin").write_bytes((released / "library" / "model.bin").read_bytes())
    write_page(released / "library", tmp_path / "a.html")
    write_page(tmp_path / "bare.bin", tmp_path / "new folder" / "b.html")
    assert (tmp_path / "a.html").read_bytes() == (tmp_path / "new folder" / "b.html").read_bytes()


def test_a_word_lists_credit_goes_with_the_page(released, tmp_path):
    (released / "project" / CREDITS_FILE).write_text("Words by <Zoë>, CC BY-SA 4.0\n", "utf-8")
    write_page(released / "project", tmp_path / "page.html")
    assert "Words by &lt;Zoë&gt;, CC BY-SA 4.0</footer>" in (tmp_path / "page.html").read_text("utf-8")


def test_a_model_that_export_has_just_returned_keeps_its_credits(released, tmp_path):
    (released / "project" / CREDITS_FILE).write_text("Words by Zoë\n", "utf-8")
    exported = library.export(released / "project", tmp_path / "copy")
    assert "Words by Zoë</footer>" in write_page(exported.model, tmp_path / "page.html").read_text("utf-8")


@pytest.mark.parametrize("line_end", [b"\n", b"\r\n"])
def test_it_replaces_its_own_page(released, tmp_path, line_end):
    page = tmp_path / "page.html"
    write_page(released / "project", page, "Old")
    page.write_bytes(page.read_bytes().replace(b"\n", line_end))
    write_page(released / "project", page, "New")
    assert "<title>New</title>" in page.read_text("utf-8")


@pytest.mark.parametrize("name", ["mine.html", "project/model.bin", "project/vocabulary.txt"])
def test_it_replaces_no_other_file(released, name):
    (released / "mine.html").write_text("<!doctype html>\n<title>My flashgram page</title>")
    before = (released / name).read_bytes()
    with pytest.raises(FlashgramError, match="exists and is not a flashgram page"):
        write_page(released / "project", released / name)
    assert (released / name).read_bytes() == before


@pytest.mark.parametrize(
    ("export", "output", "message"),
    [
        ("trained.model", "page.html", "is a trained model"),
        (".", "page.html", "is not an export"),
        ("project", "library", "is a folder"),
    ],
)
def test_mistakes_are_named(released, export, output, message):
    with pytest.raises(FlashgramError, match=message):
        write_page(released / export, released / output)
    assert not (released / "page.html").exists()


def test_a_ready_made_model_has_its_credits_and_no_warning_about_notes(tmp_path):
    result = flashgram("page", "ready:en-small-1", "-o", tmp_path / "page.html")
    page = (tmp_path / "page.html").read_text("utf-8")
    assert "Tatoeba" in page.partition("<footer")[2].partition("</footer>")[0]
    assert "of your notes" not in result.stderr
    assert "of the notes" not in page
