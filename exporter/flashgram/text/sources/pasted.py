"""Chats and logs that were pasted into a note or a text."""

from collections.abc import Iterable, Iterator
from itertools import chain

from flashgram.text.sources.chats.heads import head_of
from flashgram.text.sources.chats.messages import Chat
from flashgram.text.sources.data import is_log_entry


def without_pasted_heads(rows: Iterable[str]) -> Iterator[str]:
    """The rows of a note or a text, into which a chat, a log or a diary's times may have been put anywhere.

    Rows are passed on one by one up to the first head, and the rest is read as a whole.
    """
    rest = iter(rows)
    for row in rest:
        if not head_of(row):
            yield row
            continue
        remaining = [row for row in chain([row], rest) if not is_log_entry(row)]
        chat = Chat(remaining)
        if sum(bool(head.sender) for head in chat.heads) > 1 and chat.is_conversation():
            yield from chat.lines(is_export=False)
        else:
            yield from map(_without_dated_head, remaining)


def _without_dated_head(row: str) -> str:
    head = head_of(row)
    return head.text if head and head.is_distinct else row
