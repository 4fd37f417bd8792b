"""Joplin's raw export and sync folders, where each item is a title, a body, and a last paragraph of fields."""

import re

_ID_LENGTH = 32
_NOTE_TYPE = "1"  # the others are notebooks, attachments, tags, old revisions and keys
_MARKUP = re.compile(r"^\[\[toc\]\]$|(?<![\w+])\+\+(?=\w)(?P<inserted>[^+\n]+)\+\+", re.IGNORECASE | re.MULTILINE)


def split_item(text: str) -> tuple[str, dict[str, str]]:
    """An item's title and body, and its fields. Any other text is returned as it is, with no fields."""
    body, _, last_paragraph = text.rstrip().rpartition("\n\n")
    if "type_: " not in last_paragraph:
        return text, {}
    fields = {key: value.strip() for key, _, value in (row.partition(":") for row in last_paragraph.split("\n"))}
    if "type_" not in fields or len(fields.get("id", "")) != _ID_LENGTH:
        return text, {}
    return _MARKUP.sub(lambda match: match["inserted"] or "", body) + "\n", fields


def is_live_note(fields: dict[str, str]) -> bool:
    """Not in the trash, not encrypted, and not the losing copy of a conflict."""
    flags = (fields.get(name, "") for name in ("deleted_time", "encryption_applied", "is_conflict"))
    return fields["type_"] == _NOTE_TYPE and all(flag in ("", "0") for flag in flags)
