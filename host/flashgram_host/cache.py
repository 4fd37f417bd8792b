"""Folders of tools that are made on first use and then kept."""

import hashlib
import subprocess
from collections.abc import Mapping
from pathlib import Path

from flashgram.disk.files import scratch_folder
from flashgram.disk.folders import cache_folder


def cached_folder(name: str, files: Mapping[str, bytes], *commands: list[str]) -> Path:
    """A folder with these files, in which these commands have run. Other files or commands get another folder."""
    root = cache_folder()
    folder = root / f"{name}-{hashlib.sha256(repr((files, commands)).encode()).hexdigest()[:12]}"
    if not folder.is_dir():
        root.mkdir(parents=True, exist_ok=True)
        with scratch_folder(root) as scratch:
            draft = scratch / name
            for file, contents in files.items():
                (draft / file).parent.mkdir(parents=True, exist_ok=True)
                (draft / file).write_bytes(contents)
            for command in commands:
                subprocess.run(command, cwd=draft, capture_output=True, check=True)
            try:
                draft.rename(folder)
            except OSError:
                if not folder.is_dir():  # otherwise another process made it meanwhile
                    raise
    return folder
