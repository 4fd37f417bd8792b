"""Telegram Desktop's export as JSON, of one chat or of a whole account."""

import json
import re
from collections.abc import Iterable
from typing import Any

from flashgram.text.corpus import GAP
from flashgram.text.decoding import gather
from flashgram.text.report import UnreadableError
from flashgram.text.sources.rows.sieve import Sieve

MAX_EXPORT = 250_000_000  # characters
_PROSE_ENTITIES = ("plain", "bold", "italic", "underline", "strikethrough", "blockquote", "text_link", "custom_emoji")
_LOGIN_CODES_CHAT = 777000
_HALF_CHARACTER = re.compile("[\ud800-\udfff]")
# Telegram writes two things that are not JSON: \x0C for a control character, and an emoji's file without quotes.
_NOT_JSON = re.compile(r'\\\\|\\x(?P<code>[0-9A-Fa-f]{2})|(?P<file>(?<="document_id": )[^"\s][^\n,]*)')


def messages(rows: Iterable[str]) -> list[str]:
    """Whoever is named in one chat of an account is taken out of all."""
    text = _NOT_JSON.sub(_mended, gather(rows, MAX_EXPORT, "Export fewer chats, or a shorter time."))
    try:
        export = json.loads(text)
        chats = [export] if "messages" in export else export["chats"]["list"]
        people = [export.get("personal_information", {}), *export.get("contacts", {}).get("list", [])]
        names, written = [person.get(part) for person in people for part in ("first_name", "last_name")], []
        for chat in chats + export.get("left_chats", {}).get("list", []):
            kind = chat.get("type", "")
            if kind == "bot_chat" or chat.get("id") == _LOGIN_CODES_CHAT:
                continue
            if kind == "personal_chat":
                names.append(chat.get("name"))
            for entry in chat["messages"]:
                if not kind.endswith("_channel"):  # a channel signs with its title
                    names += [entry.get("from"), entry.get("actor"), *entry.get("members", [])]
                if entry["type"] != "service" and "via_bot" not in entry:
                    written += _HALF_CHARACTER.sub(GAP, _text(entry.get("text") or "")).split("\n")
    except json.JSONDecodeError as error:
        raise UnreadableError(f"is not one whole JSON text (line {error.lineno}). Save its text as .txt.") from None
    except (AttributeError, KeyError, TypeError, ValueError, RecursionError):
        raise UnreadableError("is JSON, but no Telegram export. Save its text as a .md or .txt file.") from None
    sieve = Sieve(written, is_note=True, keep_logs=True)  # a message may hold others, copied with their senders
    sieve.names.members.update(name for name in names if isinstance(name, str))
    return sieve.prose(lambda guess: None)


def _mended(flaw: re.Match[str]) -> str:
    return f"\\u00{flaw['code']}" if flaw["code"] else '""' if flaw["file"] else flaw[0]


def _text(text: Any) -> str:
    """A string, or a list of strings and entities. Mentions, addresses, code and spoilers leave a GAP."""
    if isinstance(text, str):
        return text
    if isinstance(text, list):
        return "".join(map(_text, text))
    return _text(text["text"]) if text["type"] in _PROSE_ENTITIES else GAP
