"""The commands on Windows' Python under Wine, installed as the README says. Run `make test-windows`."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

from flashgram_host.simulator.simavr import simulate
from sketches import build, flashgram

ROOT = Path(__file__).parents[2]
VAULT = ROOT / "examples" / "vault"
WINDOWS = ROOT / "build" / "windows"
SCRIPTS = WINDOWS / "venv" / "Scripts"
DEVICES = WINDOWS / "wine" / "dosdevices"

# No compiler for Windows is at hand. The real PlatformIO and SCons run this in place of a platform's build script.
MOCK_BUILDER = """
from pathlib import Path
from SCons.Script import AlwaysBuild, Default, DefaultEnvironment
env = DefaultEnvironment()
def make(target, source, env):
    for file in target:
        Path(str(file)).write_bytes(b"firmware")
def upload(target, source, env):
    Path("uploaded").write_text(env.subst("$UPLOAD_PORT"))
files = env.Command([f"$BUILD_DIR/firmware.{suffix}" for suffix in ("elf", "hex", "uf2")], [], make)
Default(files)
AlwaysBuild(env.Alias("upload", files, upload))
"""


def windows(*arguments, program="flashgram", stdin="", succeeds=True, **variables):
    command = ["wine", SCRIPTS / f"{program}.exe", *map(on_windows, arguments)]
    variables["PYTHONPATH"] = on_windows(Path(__file__).with_name("wine"))
    result = subprocess.run(
        command, input=stdin, capture_output=True, encoding="utf-8", env=os.environ | variables, timeout=600
    )
    assert "Traceback" not in result.stderr, result.stderr
    assert (result.returncode == 0) == succeeds, result.stderr
    return result


def on_windows(argument):
    return "Z:" + str(argument).replace("/", "\\") if isinstance(argument, Path) else str(argument)


@pytest.fixture(scope="module", autouse=True)
def wine(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        for name, value in {"WINEPREFIX": str(WINDOWS / "wine"), "WINEDEBUG": "-all", "LC_ALL": "C.UTF-8"}.items():
            patch.setenv(name, value)
        patch.setenv(
            "WINEDLLOVERRIDES", "ucrtbase=n,b"
        )  # Microsoft's C library, since numpy needs more than Wine's has
        patch.chdir(tmp_path_factory.mktemp("windows"))
        # The server opens all files. Root could write anywhere, so it gives that right up.
        unprivileged = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
        for command in (["wineserver", "--wait"], [*unprivileged, "wineserver", "--persistent"], ["wineboot"]):
            subprocess.run(command, check=True, timeout=120, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        yield
        subprocess.run(["wineserver", "--kill"], check=True)  # only the server of this WINEPREFIX


@pytest.fixture(scope="module")
def exported(wine):
    folder = Path.cwd() / "Zoë's board 日本"
    windows("export", VAULT, "--board", "uno", "-o", folder)
    return folder


@pytest.fixture(scope="module")
def mock_tools(wine):
    """The variables that give PlatformIO the mock platforms, and so keep it off the network."""
    make_core = "from flashgram_host.build.toolchain import _private_core; print(_private_core('').name)"
    name = windows("-c", make_core, program="python", FLASHGRAM_CACHE=on_windows(Path.cwd())).stdout.strip()
    avr, pico = (Path.cwd() / name / "platforms" / platform for platform in ("atmelavr", "raspberrypi"))
    (avr / "builder/main.py").write_text(MOCK_BUILDER)
    shutil.copytree(avr, pico)
    (pico / "boards/uno.json").rename(pico / "boards/pico.json")
    for file in (pico / ".piopm", pico / "platform.json"):
        file.write_text(file.read_text().replace("atmelavr", "raspberrypi"))
    return {"PLATFORMIO_CORE_DIR": on_windows(avr.parents[1]), "FLASHGRAM_TOOLCHAIN": "stock"}


@pytest.fixture
def attach():
    """Gives Windows a COM port or a drive."""
    links = []

    def attach(name, target):
        links.append(DEVICES / name)
        links[-1].unlink(missing_ok=True)
        links[-1].symlink_to(target)

    yield attach
    for link in links:
        link.unlink(missing_ok=True)


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("[!.]*.*") if path.is_file()}


def test_an_export_has_the_same_bytes_as_on_linux_and_can_be_made_again(exported, tmp_path):
    assert flashgram("export", VAULT, "-o", tmp_path).returncode == 0
    assert contents(exported) == contents(tmp_path) != {}
    windows("export", VAULT, "-o", exported)
    assert contents(exported) == contents(tmp_path)


def test_exported_files_have_the_permissions_of_any_other(exported):
    windows("-c", "import os; os.mkdir('plain'); open('plain/file', 'w').close()", program="python")
    usual = {Path(name).stat().st_mode for name in ("plain", "plain/file")}
    assert {path.stat().st_mode for path in (exported, *exported.rglob("*"))} == usual


@pytest.mark.parametrize(("command", "output"), [("export", "board"), ("train", "full.model")])
def test_a_folder_that_cannot_be_written_is_refused(tmp_path, command, output):
    tmp_path.chmod(0o555)
    assert "write to" in windows(command, VAULT, "-o", tmp_path / output, succeeds=False).stderr


@pytest.mark.parametrize(
    "arguments",
    [("generate", "Die Größe *", "--count", 3), ("suggest", "through a res"), ("next", "the"), ("chat", "--reference")],
    ids=lambda arguments: arguments[0],
)
def test_an_export_answers_as_on_linux(exported, arguments):
    command, typed = (arguments[0], exported, *arguments[1:]), "\ufeff/seed 7\r\nDie Größe\r\n/help\r\n"
    assert windows(*command, stdin=typed).stdout == flashgram(*command, stdin=typed).stdout != ""


def test_the_laboratory(tmp_path):
    model = tmp_path / "full.model"
    windows("train", VAULT, "-o", model)
    assert windows("chat", model, stdin="The\n").stdout == flashgram("generate", model, "The").stdout
    windows("study", VAULT, "-o", tmp_path / "study.html")
    assert "<svg" in (tmp_path / "study.html").read_text("utf-8")


def test_mistakes_about_boards_and_ports(exported):
    assert "Did you mean uno" in windows("export", VAULT, "--board", "unoo", "-o", "x", succeeds=False).stderr
    assert "there is no port COM77" in windows("flash", exported, "--port", "COM77", succeeds=False).stderr
    assert "this system has no simulator" in windows("sim", exported, succeeds=False).stderr


def test_flash_chat_and_verify_on_a_com_port(exported, mock_tools, attach, tmp_path):
    def on_the_port(command, *options, stdin=""):
        return windows(command, exported, "--port", "COM42", *options, stdin=stdin, **mock_tools).stdout

    uno = build(shutil.copytree(exported, tmp_path / "uno"))
    with simulate(uno.project.board, uno.firmware.hex) as board:
        attach("com42", board.port)
        assert "on COM42 answers with this model" in on_the_port("flash")
        assert (exported / "uploaded").read_text() == "COM42"
        assert on_the_port("chat", stdin="The\n") == flashgram("generate", exported, "The").stdout
        assert "agree" in on_the_port("verify", "--words", 300)


def test_a_library_and_a_picos_drive(mock_tools, attach, tmp_path):
    library, drive = tmp_path / "library", tmp_path / "drive"
    windows("export", VAULT, "--library", "--for", "writing", "--board", "pico", "--budget", 5_000, "-o", library)
    drive.mkdir()
    (drive / "INFO_UF2.TXT").write_bytes(b"UF2 Bootloader v3.0\r\nBoard-ID: RPI-RP2\r\n")
    attach("r:", drive)
    assert "Uploaded to R:" in windows("flash", library / "examples/ButtonLine", **mock_tools).stdout
    assert (drive / "firmware.uf2").read_bytes() == b"firmware"
