"""tests/portable.txt is used only on GitHub, so a renamed test would go unnoticed here."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[2]


def test_every_exception_names_a_test_that_exists():
    exceptions = re.findall(r"^--\w+=([^:\n]+)(?:::(\w+))?$", (ROOT / "tests/portable.txt").read_text(), re.MULTILINE)
    assert exceptions
    for path, test in exceptions:
        assert (ROOT / path).exists(), path
        assert not test or f"def {test}(" in (ROOT / path).read_text("utf-8"), test
