"""No test touches the user's own PlatformIO folder or cache, or the network."""

import os
import shutil
from pathlib import Path

import pytest


@pytest.fixture(scope="session", autouse=True)
def private_tool_folders(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith(("PLATFORMIO_", "FLASHGRAM_"))]:
            patch.delenv(name)
        patch.setenv("FLASHGRAM_CACHE", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("FLASHGRAM_DATA", str(tmp_path_factory.mktemp("data")))
        patch.setenv("PLATFORMIO_CORE_DIR", str(tmp_path_factory.mktemp("platformio")))
        patch.setenv("PLATFORMIO_BUILD_CACHE_DIR", str(tmp_path_factory.mktemp("objects")))  # the core compiles once
        patch.setenv("PLATFORMIO_SETTING_ENABLE_TELEMETRY", "false")
        patch.setenv("FLASHGRAM_TOOLCHAIN", "system")
        yield


@pytest.fixture(scope="session")
def built(tmp_path_factory):
    """Gives a board's console with a full model, exported and built once. Copy it before changing it."""
    from functools import cache

    from sketches import build_console

    return cache(lambda board: build_console(board, tmp_path_factory.mktemp(board) / "Zoë's project"))


def _unpacked(commit, folder):
    shutil.unpack_archive(Path(__file__).with_name("released") / f"{commit}.tar.gz", folder)
    return folder


@pytest.fixture
def released(tmp_path):
    """A folder with what commit 66fbf03 made of the example vault, and with the programs of its manual."""
    return _unpacked("66fbf03", tmp_path / "released")


@pytest.fixture
def second_release(tmp_path):
    """What commit c2c6470 made: an export for each purpose, packets and a saved memory."""
    return _unpacked("c2c6470", tmp_path / "second-release")


@pytest.fixture
def third_release(tmp_path):
    """What commit 77dd568 made: an export for each purpose, packets in each form and a saved memory."""
    return _unpacked("77dd568", tmp_path / "third-release")
