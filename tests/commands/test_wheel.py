"""The package as users get it: a wheel, installed outside the checkout with the newest dependencies that it allows."""

import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from vaults import write_files

ROOT = Path(__file__).parents[2]
PACKAGES = {
    "exporter/flashgram": "flashgram",
    "host/flashgram_host": "flashgram_host",
    "firmware": "flashgram_firmware",
}
NOTE = """\
I use Node.js daily, and https://example.org/okapi has the [data sheet](https://example.org/tapir).
The [[Capacitors|capacitor]] holds $Q = C \\gamma$ at all times. Call +44 20 7946 0958 or write to lemur@example.org.

$$\\int \\gamma \\, dt$$

The quokka reads the data sheet in room {}.
"""


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    source = tmp_path_factory.mktemp("source")
    for folder in PACKAGES:
        shutil.copytree(ROOT / folder, source / folder, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, source)
    return source


@pytest.fixture(scope="module")
def wheel(source, tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    subprocess.run([sys.executable, "-m", "build", "--wheel", "--no-isolation", "-o", folder, source], check=True)
    return next(folder.glob("*.whl"))


def test_the_wheel_holds_every_file_of_the_three_packages(source, wheel):
    expected = {
        f"{package}/{path.relative_to(source / folder).as_posix()}"
        for folder, package in PACKAGES.items()
        for path in (source / folder).rglob("*")
        if path.is_file() and ".egg-info" not in str(path)
    }
    assert {name for name in zipfile.ZipFile(wheel).namelist() if ".dist-info/" not in name} == expected


def take_notes_to_a_simulated_uno(flashgram, folder):
    def run(*arguments, typed=""):
        environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
        result = subprocess.run(
            [flashgram, *arguments], cwd=folder, env=environment, input=typed, capture_output=True, encoding="utf-8"
        )
        assert result.returncode == 0, result.stderr
        return result.stdout

    vault = shutil.copytree(ROOT / "examples" / "vault", folder / "vault")
    write_files(vault, {f"Lab {number}.md": NOTE.format(number) for number in range(3)})
    text = run("text", "vault")
    assert "quokka reads the data sheet" in text
    assert [word for word in ("okapi", "tapir", "lemur", "gamma", "7946") if word in text] == []
    run("export", "vault", "--board", "uno", "-o", "board")
    reply = run("chat", "board", "--sim", typed="The\n")
    assert len(reply.split()) > 1 and reply == run("chat", "board", "--reference", typed="The\n")


def test_the_newest_dependencies_take_notes_to_a_simulated_uno(wheel, tmp_path):
    subprocess.run([sys.executable, "-m", "venv", tmp_path / "venv"], check=True)
    subprocess.run([tmp_path / "venv" / "bin" / "pip", "install", "--quiet", "--no-compile", wheel], check=True)
    take_notes_to_a_simulated_uno(tmp_path / "venv" / "bin" / "flashgram", tmp_path)


def test_the_present_dependencies_take_notes_to_a_simulated_uno(tmp_path):
    """They are the locked ones, or under `make test-oldest` the oldest."""
    take_notes_to_a_simulated_uno(Path(sys.executable).with_name("flashgram"), tmp_path)
