"""However the program ends, it prints no traceback, and its exit status is true."""

import inspect
import os
import resource
import subprocess
import sys

import pytest
from typer.main import get_command

import flashgram as library
from flashgram_host.app import PATH_METAVARS, make_app
from sketches import FLASHGRAM, flashgram

FAILING_IMPORT = """
import signal, sys

class Finder:
    def find_spec(self, name, *_):
        if name == {module!r}:
            {trouble}

signal.signal(signal.SIGINT, signal.default_int_handler)
sys.meta_path.insert(0, Finder())
from flashgram_host.cli import main
main()
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("endings")
    (folder / "a.txt").write_text("~/notes are here\n" * 200)
    library.train(folder / "a.txt", folder / "model", tokenized=True)
    return folder


@pytest.mark.parametrize("module", ["typer", "numpy"])
@pytest.mark.parametrize(
    ("trouble", "status", "message"),
    [
        ("signal.raise_signal(signal.SIGINT)", 130, ""),
        ("raise MemoryError", 1, "error: out of memory"),
    ],
)
def test_trouble_during_start_up(folder, module, trouble, status, message):
    program = FAILING_IMPORT.format(module=module, trouble=trouble)
    result = subprocess.run([sys.executable, "-c", program, "next", folder / "model"], capture_output=True, text=True)
    assert (result.returncode, result.stderr.partition(".")[0]) == (status, message)


@pytest.mark.parametrize("unbuffered", ["", "1"])
@pytest.mark.parametrize("command", [["text", "--tokenized", "a.txt"], ["next", "model", "--json"]])
def test_a_short_write_is_an_error(folder, tmp_path, unbuffered, command):
    with (tmp_path / "output").open("wb") as output:
        result = subprocess.run(
            [FLASHGRAM, *command],
            cwd=folder,
            env=os.environ | {"PYTHONUNBUFFERED": unbuffered, "PYTHONDONTWRITEBYTECODE": "1"},
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (50, 50)),
            stdout=output,
            stderr=subprocess.PIPE,
            text=True,
        )
    assert (result.returncode, result.stderr.splitlines()[-1]) == (1, "error: File too large")


def test_the_home_folder_is_meant_in_a_path_and_not_in_a_prompt(folder, monkeypatch):
    monkeypatch.setenv("HOME", str(folder))
    assert flashgram("score", "~/model", "~/notes").stdout.startswith("~/notes ")
    assert "Read 1 file" in flashgram("text", "--tokenized", "~/*.txt").stderr


def test_every_path_parameter_is_known_as_one():
    for command in get_command(make_app()).commands.values():
        declared = inspect.signature(command.callback).parameters
        for parameter in command.params:
            if "pathlib" in str(declared[parameter.name].annotation):
                assert (parameter.metavar or "").partition(".")[0] in PATH_METAVARS, f"{command.name}: {parameter.name}"
