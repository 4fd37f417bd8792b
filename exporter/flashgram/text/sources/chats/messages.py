"""Chats as text, whether exported, or copied into a note: rows with heads, and rows that go on with a message."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import pairwise

import regex

from flashgram.text.corpus.corpus import GAP
from flashgram.text.corpus.sentences import is_finished
from flashgram.text.corpus.tokenizer import without_invisible
from flashgram.text.sources.chats.heads import DATE, Head, head_of
from flashgram.text.sources.chats.names import is_name_like, may_be_name, name_keys, names_in_notice, without_names

_NOT_WRITTEN = regex.compile(
    rf"""
      <[^<>]++> | \[[^\[\]]++\]                    # <Media omitted> or [Photo], in any language
    | .{{1,200}} \.\w{{2,4}} [ ] \( [^()]++ \)     # IMG-1.jpg (file attached)
    | .{{1,200}} [ ] •                             # Tax.pdf • 3 pages, without the app's own words
    | \W*+ {DATE} \W*+ \w*+ \W*+                   # a new day
    | \w++ (?:[ ]card)? [ ] (?: omitted | weggelassen | omitid[oa] )
    | [\w ]{{1,30}}: [ ] https://maps\.google\.\S++ | live[ ]location[ ]shared
    | null | Missed[ ](?:group[ ])?(?:voice|video)[ ]call | Verpasster[ ](?:Sprach|Video)anruf
    | Waiting[ ]for[ ]this[ ]message.* | Messages[ ]and[ ]calls[ ]are[ ]end-to-end[ ]encrypted.*
    | (?: This[ ]message[ ]was[ ]deleted | You[ ]deleted[ ]this[ ]message
        | Diese[ ]Nachricht[ ]wurde[ ]gelöscht | Du[ ]hast[ ]diese[ ]Nachricht[ ]gelöscht
        | Se[ ]eliminó[ ]este[ ]mensaje | Eliminaste[ ]este[ ]mensaje
        | Ce[ ]message[ ]a[ ]été[ ]supprimé | Vous[ ]avez[ ]supprimé[ ]ce[ ]message
        | Questo[ ]messaggio[ ]è[ ]stato[ ]eliminato | Hai[ ]eliminato[ ]questo[ ]messaggio
        | Mensagem[ ]apagada | Dit[ ]bericht[ ]is[ ]verwijderd | Данное[ ]сообщение[ ]удалено ) \.?
    """,
    regex.VERBOSE,
)
_ENDS_MESSAGE = regex.compile(r"\p{Lu}{4,12}:|\{\w++\}|={20,}+|===? \S++ .*")  # POLL:, {Reactions}, a footer, IRC's
_ADDED_BY_APP = regex.compile(r"(?P<mention>@\u2068[^\u2068\u2069]*+\u2069)| \u200e?<\p{L}[\p{L} ]{8,50}\.?>$")
_LONGEST_PREAMBLE = 10  # rows


class Chat:
    """Rows that may be a chat."""

    def __init__(self, rows: Iterable[str]) -> None:
        self._rows = [_without_additions(row) for row in rows if row.strip()]
        self._heads = [head_of(row) for row in self._rows]
        self.heads = [head for head in self._heads if head]
        for head in self.heads:
            if not is_name_like(head.sender):
                head.sender, head.text = "", f"{head.sender}: {head.text}"
        self._find_senders_above_messages()
        self._senders = {head.sender for head in self.heads} - {""}
        self._sender_words = name_keys(self._senders)
        self._endings = Counter(_ending(head.text) for head in self.heads if not head.sender)

    def is_conversation(self) -> bool:
        """Whether most heads are those of messages and notices. A diary's and an agenda's are not."""
        messages = [head for head in self.heads if head.sender]
        if not self.heads or 2 * (len(messages) + sum(map(self._is_notice, self.heads))) < len(self.heads):
            return False
        take_turns = len(self._senders) > 1 and 3 * len(self._senders) <= 2 * len(messages)
        telling = messages or self.heads
        return take_turns or 2 * sum(head.is_distinct for head in telling) > len(telling)

    def is_export(self) -> bool:
        """Whether a chat is all that the rows hold."""
        is_all_messages = sum(bool(head.sender) for head in self.heads) > max(1, 0.8 * len(self._rows))
        return is_all_messages or (any(self._heads[:_LONGEST_PREAMBLE]) and self.is_conversation())

    def lines(self, is_export: bool) -> Iterator[str]:
        """What people wrote. Outside an export, rows that may be the owner's own are kept too."""
        kept, members, silent = [], set(), set()
        is_written = None  # whether a row without a head goes on with a message, once there has been a head
        for row, head in zip(self._rows, self._heads, strict=True):
            if head is None:
                row = without_invisible(row)
                is_written = is_written and not _ENDS_MESSAGE.fullmatch(row)
                if is_written or not is_export or (is_written is None and is_finished(row) and ":" not in row):
                    kept.append(row)
            elif head.sender and (head.text or not head.own_words):
                members.add(head.sender)
                text = head.text
                if (quoted := head_of(text)) and quoted.sender and quoted.is_distinct:  # copied from another chat
                    members.add(quoted.sender)
                    text = quoted.text
                is_written = not _ENDS_MESSAGE.fullmatch(text)
                kept += [text] * is_written
            elif is_export or head.sender or self._is_notice(head):
                is_written = False
                silent.add(head.sender)
                notice = head.text + head.own_words
                if not (_NOT_WRITTEN.fullmatch(notice) or (head.sender and not self._names_a_sender(notice))):
                    members.update(names_in_notice(notice))
            else:
                kept.append(head.text)
        # An iPhone signs the first notice with the group's name.
        group = {self.heads[0].sender} & silent - members if self.heads else set()
        written = (line for line in kept if not _NOT_WRITTEN.fullmatch(line.strip()))
        return without_names(written, members | (silent - group), group)

    def _find_senders_above_messages(self) -> None:
        """Discord puts a time and a name on a row of their own. A diary puts titles there, which are mostly longer."""
        above = [head for head, below in pairwise(self._heads) if head and not below and head.is_distinct]
        named = [head for head in above if not head.sender and may_be_name(head.text)]
        if len(named) >= max(2, 0.8 * len(self.heads)):
            for head in named:
                head.sender, head.text = head.text, ""

    def _is_notice(self, head: Head) -> bool:
        is_formula = self._endings[_ending(head.text)] > 2 or _NOT_WRITTEN.fullmatch(head.text)
        return not head.sender and bool(head.text and (is_formula or self._names_a_sender(head.text)))

    def _names_a_sender(self, text: str) -> bool:
        return not self._sender_words.isdisjoint(name_keys([text]))


def _without_additions(row: str) -> str:
    """A mention, and a remark such as <This message was edited>."""
    if "<" not in row and "\u2068" not in row:
        return row
    return _ADDED_BY_APP.sub(lambda added: GAP if added["mention"] else "", row.rstrip())


def _ending(text: str) -> tuple[str, ...]:
    return tuple(text.split()[-3:])
