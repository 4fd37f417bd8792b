import subprocess
from functools import cache
from pathlib import Path

import pytest

FIRMWARE = Path(__file__).parents[2] / "firmware"
DRIVERS = Path(__file__).with_name("c")
INCLUDES = [f"-I{FIRMWARE / folder}" for folder in ("src", "src/kernel")]
WARNINGS = ["-std=c99", "-pedantic", "-Wall", "-Wextra", "-Wconversion", "-Wshadow", "-Werror"]
SANITIZERS = ["-O1", "-g", "-fsanitize=address,undefined", "-fno-sanitize-recover=all"]


@pytest.fixture(scope="session")
def compile_c():
    def compile_with(compiler, flags, sources, program):
        kernel = sorted((FIRMWARE / "src").rglob("*.c"))
        command = [compiler, *WARNINGS, *INCLUDES, *kernel, *sources, *flags, "-o", program]
        subprocess.run(command, check=True, cwd=program.parent)
        return program

    return compile_with


@pytest.fixture(scope="session")
def native(tmp_path_factory):
    """Runs a driver of c/ on an image, under the sanitizers."""
    folder = tmp_path_factory.mktemp("native")

    @cache
    def objects():
        sources = [*sorted((FIRMWARE / "src").rglob("*.c")), FIRMWARE / "bench" / "baseline.c"]
        subprocess.run(["gcc", *WARNINGS, *SANITIZERS, *INCLUDES, "-c", *sources], check=True, cwd=folder)
        return sorted(folder.glob("*.o"))

    @cache
    def build(driver):
        command = ["gcc", *WARNINGS, *SANITIZERS, *INCLUDES, DRIVERS / f"{driver}.c", *objects()]
        subprocess.run([*command, "-o", folder / driver], check=True)
        return folder / driver

    def run(driver, image, *arguments, typed=b""):
        (folder / "model.bin").write_bytes(image)
        command = [build(driver), *map(str, arguments), folder / "model.bin"]
        result = subprocess.run(command, input=typed, capture_output=True, timeout=300, check=False)
        assert result.returncode == 0, result.stderr.decode()
        return result.stdout

    return run
