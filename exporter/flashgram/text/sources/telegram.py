"""Telegram Desktop's export as JSON, of one chat or of a whole account."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

from flashgram.text.corpus.corpus import GAP
from flashgram.text.decoding import gather
from flashgram.text.report import UnreadableError
from flashgram.text.sources.rows.sieve import Sieve

MAX_EXPORT = 250_000_000
"""Characters."""

_PROSE_ENTITIES = frozenset(
    {"plain", "bold", "italic", "underline", "strikethrough", "blockquote", "text_link", "custom_emoji"}
)
_LOGIN_CODES_CHAT = 777000
_HALF_CHARACTER = re.compile("[\ud800-\udfff]")
# Telegram writes two things that are not JSON: \x0C for a control character, and an emoji's file without quotes.
_SLIP = re.compile(r'\\\\|\\x(?P<code>[0-9A-Fa-f]{2})|(?P<file>(?<="document_id": )[^"\s][^\n,]*)')


def messages(rows: Iterable[str]) -> list[str]:
    """Whoever is named in one chat of an account is taken out of all."""
    text = _SLIP.sub(_mended, gather(rows, MAX_EXPORT, "Export fewer chats, or a shorter time."))
    try:
        export = json.loads(text)
        chats = [chat for chat in _chats(export) if chat.get("id") != _LOGIN_CODES_CHAT]
        chats = [chat for chat in chats if chat.get("type") != "bot_chat"]
        people = [export.get("personal_information", {}), *export.get("contacts", {}).get("list", [])]
        names = [person.get(part) for person in people for part in ("first_name", "last_name")]
        names += [name for chat in chats for name in _members(chat)]
        entries = [entry for chat in chats for entry in chat["messages"] if entry["type"] != "service"]
        written = [
            _HALF_CHARACTER.sub(GAP, _text(entry.get("text") or "")) for entry in entries if "via_bot" not in entry
        ]
    except json.JSONDecodeError as error:
        raise UnreadableError(f"is not one whole JSON text (line {error.lineno}). Save its text as .txt.") from None
    except (AttributeError, KeyError, TypeError, ValueError, RecursionError):
        raise UnreadableError("is JSON, but no Telegram export. Save its text as a .md or .txt file.") from None
    sieve = Sieve("\n".join(written).split("\n"), is_note=True, keep_logs=True)  # one may be a copy of others
    sieve.names.members.update(name for name in names if isinstance(name, str))
    return sieve.prose(lambda guess: None)


def _mended(slip: re.Match[str]) -> str:
    return f"\\u00{slip['code']}" if slip["code"] else '""' if slip["file"] else slip[0]


def _chats(export: Any) -> list[Any]:
    if "messages" in export:
        return [export]
    return [*export["chats"]["list"], *export.get("left_chats", {}).get("list", [])]


def _members(chat: Any) -> Iterator[Any]:
    if chat.get("type") == "personal_chat":
        yield chat.get("name")
    for entry in (
        () if chat.get("type", "").endswith("_channel") else chat["messages"]
    ):  # a channel signs with its title
        yield from (entry.get("from"), entry.get("actor"), *entry.get("members", []))


def _text(text: Any) -> str:
    """A string, or a list of strings and entities. Mentions, addresses, code and spoilers leave a GAP."""
    if isinstance(text, str):
        return text
    if isinstance(text, list):
        return "".join(map(_text, text))
    return _text(text["text"]) if text["type"] in _PROSE_ENTITIES else GAP
