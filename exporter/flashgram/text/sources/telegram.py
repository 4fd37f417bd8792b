"""Telegram Desktop's export as JSON, of one chat or of a whole account, and messages copied from its window."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

from flashgram.text.corpus.corpus import GAP
from flashgram.text.decoding import gather
from flashgram.text.report import UnreadableError
from flashgram.text.sources.chats import without_names

MAX_EXPORT = 250_000_000
"""Characters."""

_PROSE_ENTITIES = frozenset(
    {"plain", "bold", "italic", "underline", "strikethrough", "blockquote", "text_link", "custom_emoji"}
)
_LOGIN_CODES_CHAT = 777000
_COPIED_HEAD = re.compile(r"(?P<sender>.{1,70}), \[\d{1,4}[./-]\d\d?[./-]\d{1,4},? \d\d?:\d\d[^\[\]]{0,8}\]\s*")
_COPIED_NOTICE = re.compile(r"\[[^\[\]]*\]\s*")  # [ Photo ], [In reply to Ada]
_HALF_CHARACTER = re.compile("[\ud800-\udfff]")


def messages(rows: Iterable[str]) -> Iterator[str]:
    text = gather(rows, MAX_EXPORT, "Export fewer chats, or a shorter time.")
    try:
        chats = _chats(json.loads(text))
        return iter([line for chat in chats if chat.get("id") != _LOGIN_CODES_CHAT for line in _lines(chat)])
    except json.JSONDecodeError as error:
        raise UnreadableError(f"is not one whole JSON text (line {error.lineno}). Save its text as .txt.") from None
    except (AttributeError, KeyError, TypeError, ValueError, RecursionError):
        raise UnreadableError("is JSON, but no Telegram export. Save its text as a .md or .txt file.") from None


def is_copied_chat(sample: list[str]) -> bool:
    return any(map(_COPIED_HEAD.fullmatch, sample[:3]))


def copied_messages(rows: Iterable[str]) -> Iterator[str]:
    """Each message stands under a row such as "Ada, [12.03.2031 10:15]"."""
    kept, senders = [], set()
    for row in rows:
        if head := _COPIED_HEAD.fullmatch(row):
            senders.add(head["sender"])
        elif not _COPIED_NOTICE.fullmatch(row):
            kept.append(row)
    return without_names(kept, senders)


def _chats(export: Any) -> list[Any]:
    if "messages" in export:
        return [export]
    return [*export["chats"]["list"], *export.get("left_chats", {}).get("list", [])]


def _lines(chat: Any) -> Iterator[str]:
    entries = chat["messages"]
    members = [entry.get(role) or "" for entry in entries for role in ("from", "actor")]
    members += [name or "" for entry in entries for name in entry.get("members", [])]
    if chat.get("type") == "personal_chat":
        members.append(chat.get("name") or "")
    written = [entry for entry in entries if entry["type"] == "message" and "via_bot" not in entry]
    return without_names((_HALF_CHARACTER.sub(GAP, _text(entry.get("text", ""))) for entry in written), members)


def _text(text: Any) -> str:
    """A string, or a list of strings and entities. Mentions, addresses, code and spoilers leave a GAP."""
    if isinstance(text, str):
        return text
    if isinstance(text, list):
        return "".join(map(_text, text))
    return _text(text["text"]) if text["type"] in _PROSE_ENTITIES else GAP
