"""The README and the manual do what they say."""

import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from typer.main import get_command

from flashgram_host.app import make_app
from sketches import flashgram

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md")), ROOT / "examples" / "README.md"]
INTERNALS = [*sorted(ROOT.glob("docs/internals/*.md")), ROOT / "CHANGELOG.md", ROOT / "CONTRIBUTING.md"]
NO_SUCH_PORT = "no-such-port"


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.MULTILINE | re.DOTALL)


def commands(page):
    lines = (line for block in blocks(page, "sh") for line in block.splitlines())
    return [match.groups() for line in lines if (match := re.match(r"(?:printf '(.*)' \| )?flashgram (.*)", line))]


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    folder = tmp_path_factory.mktemp("manual") / "my-board"
    assert flashgram("export", ROOT / "examples" / "vault", "-o", folder).returncode == 0
    return folder


@pytest.fixture
def clone(exported, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples" / "vault", tmp_path / "examples" / "vault")
    shutil.copytree(exported, tmp_path / "my-board")
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("page", [*filter(commands, PAGES)], ids=lambda page: str(page.relative_to(ROOT)))
def test_commands_run(clone, page):
    for typed, line in commands(page):
        arguments = shlex.split(line, comments=True)
        if arguments[0] in ("flash", "chat") and not {"--sim", "--reference"} & set(arguments):
            # It needs a board, and must not find one that is plugged into this machine.
            assert f"there is no port {NO_SUCH_PORT}" in flashgram(*arguments, "--port", NO_SUCH_PORT).stderr
        else:
            result = flashgram(*arguments, stdin=(typed or r"The\n").replace(r"\n", "\n"))
            assert result.returncode == 0, f"{line}: {result.stderr}"
    for program in blocks(page, "python"):
        subprocess.run([sys.executable, "-c", program], check=True)


@pytest.mark.parametrize(("number", "purpose"), [(0, "writing"), (1, "answers")])
def test_the_readmes_exchanges_are_what_the_simulated_uno_says(clone, number, purpose):
    exchange = blocks(ROOT / "README.md", "text")[number]
    assert flashgram("export", "examples/vault", "--for", purpose, "-o", "my-board").returncode == 0
    typed = "".join(f"{line[2:]}\n" for line in exchange.splitlines() if line.startswith("> "))
    assert flashgram("chat", "my-board", "--sim", "--echo", stdin=typed).stdout == exchange


def test_every_command_is_listed():
    first_cells = re.findall(
        r"^\| (`\w.*?) \|", (ROOT / "docs" / "commands.md").read_text("utf-8").split("\n## ")[0], re.M
    )
    listed = re.findall(r"(?:^|, )`(\w+)", ", ".join(first_cells))
    assert set(listed) == set(get_command(make_app()).commands)


def test_troubleshooting_quotes_real_messages():
    sources = [
        *ROOT.glob("exporter/**/*.py"),
        *ROOT.glob("exporter/**/*.j2"),
        *ROOT.glob("host/**/*.py"),
        *ROOT.glob("firmware/src/**/*.[ch]"),
    ]
    code = re.sub(r'"\s+f?"', "", "".join(path.read_text("utf-8") for path in sources))
    cells = re.findall(r"^\| (`.*?`) \|", (ROOT / "docs" / "troubleshooting.md").read_text("utf-8"), re.MULTILINE)
    quoted = [message for cell in cells for message in re.findall(r"`(.*?)`", cell)]
    assert len(quoted) > 20
    assert [message for message in quoted if message not in code] == []


@pytest.mark.parametrize("page", [*PAGES, *INTERNALS], ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    for name, anchor in re.findall(r"\]\(([^)#:]*)#?([^):]*)\)", page.read_text("utf-8")):
        target = page.parent / name if name else page
        assert target.exists(), name
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]
