"""Rows that start with a time and a sender, whether a chat was exported or copied into a note."""

from collections import Counter
from collections.abc import Iterator, Mapping

import regex

from flashgram.text.prose import is_finished
from flashgram.text.sources.rows.data import NEAR, close_together
from flashgram.text.sources.rows.stamps import (
    DATE,
    Head,
    Names,
    compiled,
    head_of,
    may_be_name,
    name_keys,
    names_in_notice,
    without_additions,
)
from flashgram.text.tokenizer import without_invisible

_NOT_WRITTEN = rf"""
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
"""
_ENDS_MESSAGE = regex.compile(r"\p{Lu}{4,12}:|\{\w++\}|={20,}+|===? \S++ .*")  # POLL:, {Reactions}, a footer, IRC's
_LONGEST_PREAMBLE = 10  # rows


class Chat:
    """The rows that start with a time. They are a conversation if most are messages or notices, unlike a diary's."""

    def __init__(self, rows: list[str], heads: Mapping[int, Head]) -> None:
        # Discord puts a time and a name on a row of their own. A diary puts titles there, which are mostly longer.
        above = [head for index, head in heads.items() if head.is_distinct and index + 1 not in heads]
        named = [head for head in above if not head.sender and may_be_name(head.text)]
        for head in named if len(named) >= max(2, 0.8 * len(heads)) else ():
            head.sender, head.text = head.text, ""
        self._rows, self.heads = rows, close_together(heads)
        self.messages = [head for head in self.heads.values() if head.sender]
        senders = {head.sender for head in self.messages}
        self._sender_words = name_keys(senders)
        self._endings = Counter(_ending(head.text) for head in self.heads.values() if not head.sender)
        judged = self.messages or self.heads.values()
        take_turns = len(senders) > 1 and 3 * len(senders) <= 2 * len(self.messages)
        is_marked = 2 * sum(head.is_distinct for head in judged) > len(judged)
        is_mostly_chat = 2 * (len(self.messages) + sum(map(self._is_notice, self.heads.values()))) >= len(self.heads)
        self.is_conversation = is_mostly_chat and (take_turns or is_marked)
        is_all_messages = len(self.messages) > max(1, 0.8 * len(rows))
        is_log = not self.messages and all(head.minute for head in self.heads.values())
        fills_text = len(self.heads) * NEAR >= len(rows) > 0 and min(self.heads) < _LONGEST_PREAMBLE
        self.is_export = is_all_messages or (self.is_conversation and fills_text and not is_log)

    def texts(self, is_export: bool, names: Names) -> Iterator[str]:
        """What a person wrote in each row, or "". Outside an export, rows that may be the owner's own are kept too."""
        members, silent = set(), set()
        is_written = None  # whether a row without a head goes on with a message, once there has been a head
        for index, row in enumerate(self._rows):
            head, text = self.heads.get(index), ""
            if head is None:
                row = without_invisible(without_additions(row))
                is_written = is_written and not _ENDS_MESSAGE.fullmatch(row)
                if is_written or not is_export or (is_written is None and is_finished(row) and ":" not in row):
                    text = row
            elif head.sender and (head.text or not head.own_words):
                members.add(head.sender)
                text = head.text
                if (quoted := head_of(text)) and quoted.sender and quoted.is_distinct:  # copied from another chat
                    members.add(quoted.sender)
                    text = quoted.text
                is_written = not _ENDS_MESSAGE.fullmatch(text)
                text *= is_written
            elif is_export or head.sender or self._is_notice(head):
                is_written, notice = False, head.text + head.own_words
                silent.add(head.sender)
                if not (_is_not_written(notice) or (head.sender and not self._names_a_sender(notice))):
                    members.update(names_in_notice(notice) if self.messages else ())
            else:
                text = head.text
            yield "" if (is_export or head or index - 1 in self.heads) and _is_not_written(text) else text
        # An iPhone signs the first notice with the group's name.
        names.groups |= {self.heads[min(self.heads)].sender} & silent - members
        names.members |= members | (silent - names.groups)

    def _is_notice(self, head: Head) -> bool:
        is_repeated = self._endings[_ending(head.text)] > 2 and not is_finished(head.text)
        is_formula = is_repeated or _is_not_written(head.text)
        return not head.sender and bool(head.text and (is_formula or self._names_a_sender(head.text)))

    def _names_a_sender(self, text: str) -> bool:
        return not self._sender_words.isdisjoint(name_keys([text]))


def _is_not_written(text: str) -> bool:
    return compiled(_NOT_WRITTEN).fullmatch(text.strip()) is not None


def _ending(text: str) -> tuple[str, ...]:
    return tuple(text.split()[-3:])
