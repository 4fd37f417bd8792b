import re
import subprocess
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

from flashgram.image.writer import pack
from random_models import random_contents

SOURCES = sorted((Path(__file__).parents[2] / "firmware" / "src").rglob("*.c"))
INCLUDES = SOURCES[0].parents[1]


def test_the_kernels_files_form_no_circle(tmp_path):
    subprocess.run(["gcc", f"-I{INCLUDES}", f"-I{INCLUDES}/kernel", "-c", *SOURCES], cwd=tmp_path, check=True)
    listing = subprocess.run(["nm", "-gA", *tmp_path.glob("*.o")], capture_output=True, text=True, check=True).stdout
    symbols = re.findall(r"(\w+)\.o:.* (\w) (fg_\w+)", listing)
    homes = {name: file for file, kind, name in symbols if kind != "U"}
    uses = {source.stem: set() for source in SOURCES}
    for file, _, name in symbols:
        uses[file] |= {homes[name]} - {file}
    order = list(TopologicalSorter(uses).static_order())  # raises at a circle
    assert order.index("fg_tables") < order.index("fg_sampling") < order.index("fg_console")


@pytest.mark.parametrize("seed", range(4))
def test_an_image_with_the_right_checksum_is_refused_or_safe(native, seed):
    report = native("fuzz_images", pack(random_contents(seed, words=40, contexts=10)), seed, 3000)
    opened, damaged, of_another_version = map(int, re.findall(rb"\d+", report))
    assert min(opened, damaged) > 300 and of_another_version > 0
