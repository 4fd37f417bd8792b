"""Run by the repository's platformio.ini before a build: exports the example vault, and builds that project."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from SCons.Script import DefaultEnvironment

env = DefaultEnvironment()
root = Path(env.subst("$PROJECT_DIR"))
vault = root / "examples" / "vault"
export = Path(env.subst("$PROJECT_WORKSPACE_DIR"), "example", env["PIOENV"])


def is_stale():
    image = export / "model.bin"
    inputs = (path for folder in (vault, root / "exporter", root / "firmware") for path in folder.rglob("*"))
    newest = max(path.stat().st_mtime for path in inputs if "__pycache__" not in path.parts)
    return not image.exists() or image.stat().st_mtime < newest


if not env.IsCleanTarget() and is_stale():
    folders = [Path(sys.executable).parent, root / ".venv" / "bin", root / ".venv" / "Scripts", os.environ["PATH"]]
    flashgram = shutil.which("flashgram", path=os.pathsep.join(map(str, folders)))
    if not flashgram:
        sys.exit("error: flashgram is not installed. Run `make setup`, or `pip install -e .`")
    if subprocess.run([flashgram, "export", vault, "--board", env["PIOENV"], "-o", export]).returncode:
        env.Exit(1)

env.Replace(PROJECT_SRC_DIR=str(export / "src"))
env.Prepend(LIBSOURCE_DIRS=[str(export / "lib")])
