"""The notebook, as in a hosted session: in an empty folder, or with one uploaded text."""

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


def run(folder, text=""):
    book = notebook()
    code_cells(book)[0].source += f"\nTEXT = {text!r}"
    NotebookClient(book, resources={"metadata": {"path": folder}}).execute()
    return code_cells(book)[3:]


def test_it_teaches_what_it_says_from_its_own_text(tmp_path):
    table, chain, greedy, temperature, _, _, perplexity, plain, *_ = run(tmp_path)
    pair, word, probability = re.search(r"= (\d+) / (\d+) = ([\d.]+)%", printed(table)).groups()
    assert int(pair) / int(word) == pytest.approx(float(probability) / 100, abs=1e-5)
    exact, on_board = (re.findall(r"([\d.]+)%", cell.outputs[-1].data["text/html"]) for cell in (table, plain))
    assert list(map(float, on_board)) == pytest.approx(list(map(float, exact)), abs=1)
    assert printed(chain).splitlines()[-1].startswith("(end)")
    assert re.match(r"Greedy: (.+ )\1\1\1\.\.\.", printed(greedy))
    assert "image/png" in temperature.outputs[-1].data
    rows = [line.replace(",", "").split() for line in printed(perplexity).splitlines()[1:]]
    seen, new = ({(row[0], int(row[1])): float(row[column]) for row in rows} for column in (2, 3))
    assert seen["mle", 1] > seen["mle", 2] > seen["mle", 3] and seen["laplace", 3] > seen["laplace", 2]
    assert new["kneser-ney", 2] < new["laplace", 2] < new["mle", 2] == float("inf")


def test_it_goes_from_an_uploaded_text_to_a_librarys_zip_file(tmp_path):
    notes = sorted((EXAMPLES / "vault").glob("Electronics/*.md"))
    (tmp_path / "upload.md").write_text("\n\n".join(note.read_text("utf-8") for note in notes), "utf-16")
    *_, library = run(tmp_path, "upload.md")
    assert "voltage" in (tmp_path / "my-uno" / "vocabulary.txt").read_text("utf-8")
    with zipfile.ZipFile(tmp_path / printed(library).strip()) as archive:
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
