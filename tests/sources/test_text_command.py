import subprocess
import sys

from typer.testing import CliRunner

from flashgram_host.app import make_app
from vaults import write_files


def test_text_prints_lines_and_says_what_it_skipped(tmp_path, monkeypatch):
    monkeypatch.setattr("flashgram.text.corpus._LINES_AT_ONCE", 2)
    write_files(tmp_path, {"a.md": "Hello, Moss!\n\nBye", "b.png": "", "ban": "moss"})
    result = CliRunner().invoke(make_app("text"), ["text", str(tmp_path), "--ban", str(tmp_path / "ban")])
    assert result.stdout == "hello , <unk> !\nbye\n"
    assert (
        result.stderr == "Read 1 file: 2 lines, 5 tokens (4 distinct, 1 banned).\nSkipped 2, not a note: b.png, ban\n"
    )


def test_a_word_list_shows_its_words_alone(tmp_path):
    write_files(tmp_path, {"list.txt": "moss 90\nfern 400\n"})
    assert CliRunner().invoke(make_app("text"), ["text", str(tmp_path / "list.txt")]).stdout == "fern\nmoss\n"


def test_control_characters_do_not_reach_the_terminal(tmp_path):
    write_files(tmp_path, {"a.txt": "a\x1b[2J b"})
    assert CliRunner().invoke(make_app("text"), ["text", str(tmp_path), "--tokenized"]).stdout == "a\\x1b[2J b\n"


def test_a_closed_pipe_is_no_error(tmp_path):
    write_files(tmp_path, {"a.txt": "many words\n" * 100_000})
    command = [sys.executable, "-c", "from flashgram_host.cli import main; main()", "text", "--tokenized", tmp_path]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        assert process.stdout.readline() == "many words\n"
        process.stdout.close()
        assert process.stderr.read().splitlines() == ["Read 1 file: 100,000 lines, 200,000 tokens (2 distinct)."]
