import re
from pathlib import Path

ROOT = Path(__file__).parents[2]


def test_the_program_has_each_message_that_the_page_quotes():
    files = (path for folder in ("exporter", "host", "firmware") for path in (ROOT / folder).rglob("*"))
    source = "".join(path.read_text("utf-8") for path in files if path.suffix in (".py", ".c", ".h", ".j2"))
    source = re.sub(r'"\n\s*f?"', "", source)  # a message may go on in the next line
    first_cells = re.findall(r"^\| (`.*?) \|", (ROOT / "docs" / "troubleshooting.md").read_text("utf-8"), re.MULTILINE)
    quoted = [message for cell in first_cells for message in re.findall("`(.*?)`", cell)]
    assert quoted and [message for message in quoted if message not in source] == []
