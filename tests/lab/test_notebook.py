"""The notebook, as in a hosted session: an empty folder with one uploaded text."""

import re
import zipfile
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

EXAMPLES = Path(__file__).parents[2] / "examples"


def notebook():
    return nbformat.read(EXAMPLES / "n-grams.ipynb", as_version=4)


def code_cells(book):
    return [cell for cell in book.cells if cell.cell_type == "code"]


def printed(cell):
    return "".join(output.get("text", "") for output in cell.outputs)


def test_it_goes_from_an_uploaded_text_to_a_librarys_zip_file(tmp_path):
    notes = sorted((EXAMPLES / "vault").glob("[EM]*/*.md"))
    (tmp_path / "upload.md").write_text("\n\n".join(note.read_text("utf-8") for note in notes), "utf-16")
    book = notebook()
    code_cells(book)[0].source += '\nTEXT = "upload.md"'
    NotebookClient(book, resources={"metadata": {"path": tmp_path}}).execute()

    counting, _, perplexity, greedy, _, library = map(printed, code_cells(book)[2:])
    pair, word, probability = re.search(r"= (\d+) / (\d+) = ([\d.]+)%", counting).groups()
    assert int(pair) / int(word) == pytest.approx(float(probability) / 100, abs=1e-5)
    assert "<table" in code_cells(book)[2].outputs[-1].data["text/html"]
    rows = [line.replace(",", "").split() for line in perplexity.splitlines()[1:]]
    held_out = {name: float(figure) for name, order, _, figure in rows if order == "2"}
    assert held_out["kneser-ney"] < held_out["laplace"] < held_out["mle"] == float("inf")
    assert re.match(r"Greedy: (.+ )\1\1\1\.\.\.", greedy)
    assert (tmp_path / "my-uno" / "platformio.ini").exists()
    with zipfile.ZipFile(tmp_path / library.strip()) as archive:
        assert any(name.endswith(".ino") for name in archive.namelist())


def test_pip_gets_a_path_or_a_git_address_and_never_a_bare_name(tmp_path, monkeypatch):
    installed = []

    class Done:
        returncode = 0

    def install_from(place):
        exec(code_cells(notebook())[1].source, {"INSTALL_FROM": place})

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("subprocess.run", lambda command, **_: installed.append(command[-1]) or Done)
    with pytest.raises(SystemExit, match="Set INSTALL_FROM"):
        install_from("flashgram")
    (tmp_path / "flashgram").mkdir()
    for place in ("", "flashgram", "git+https://example.org/flashgram"):
        install_from(place)
    assert installed == [(tmp_path / "flashgram").resolve(), "git+https://example.org/flashgram"]
