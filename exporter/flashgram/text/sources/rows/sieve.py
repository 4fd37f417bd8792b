"""Apply the rule to the rows of a text or a note. Each row keeps its place, and is empty if nothing of it is left."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import count
from math import inf

from flashgram.text.corpus.sentences import is_finished
from flashgram.text.privacy import labels
from flashgram.text.report import Guessed, Guesswork
from flashgram.text.sources.rows import data, stamps
from flashgram.text.sources.rows.chats import Chat
from flashgram.text.sources.rows.data import recurring, runs
from flashgram.text.sources.rows.names import Names, may_be_name

_MAY_HAVE_HEAD = re.compile(r"[\d:：]|^\s*[<\[]|[A-ZА-Я]{3}")  # most prose starts without these
_NUMBER = re.compile(r"\s*[\[(#]?(?P<number>\d{1,7})[.):\]]?\s+(?=\S)")
_REFERENCE = re.compile(
    r"""\s* \[? (?: [1-3][ ]? )? (?: [A-ZÀ-ÞА-Я][a-zß-ÿа-я]{1,20} (?:\.|[ ]of)? [ ]? ){0,3}    # 1 Kings, Song of Songs
        \d{1,3} (?: :\d{1,3} ){1,2} \]? (?: [ ][-–] | [.:] )? \s+ (?=\S)                       # 2:3, or 09:00""",
    re.VERBOSE,
)
_SPEAKER = re.compile(
    r"""\s* (?: (?P<name> [^\W\d_] [^:,!?]{1,30} ) (?: :\s+ | :$ | ： ) | <(?!unk>) (?P<nickname> [^<>\s]{2,30} ) >\s+
              | (?P<role> [A-ZÀ-ÞА-Я] [A-ZÀ-ÞА-Я '’]{2,30} ) (?: \.\s+ (?![a-z]) | \.?$ ) )""",
    re.VERBOSE,
)
_NO_SPEAKERS = ("question", "answer", "frage", "antwort")  # they mark what a model for answers looks for
_FIELD = re.compile(r"(?P<key>[A-Z][\w-]{1,20}): (?P<value>.*)")
_PEOPLE_FIELDS = ("From", "To", "Cc", "Von", "An")


class Sieve:
    def __init__(self, rows: Iterable[str], is_note: bool = False) -> None:
        self._all, self._is_note = list(rows), is_note
        self._places = [place for place, row in enumerate(self._all) if row and not row.isspace()]
        self._rows = [self._all[place] for place in self._places]
        self._suspects = [index for index, row in enumerate(self._rows) if _MAY_HAVE_HEAD.search(row, 0, 100)]
        self._heads = {index: head for index in self._suspects if (head := stamps.head_of(self._rows[index]))}
        self._logs = data.log_entries(self._left(), is_note)
        self.names = Names()

    def is_chat_export(self) -> bool:
        chat = self._chat(without=self._logs)
        return chat.is_export and bool(chat.messages)

    def prose(
        self,
        guessed: Guessed = lambda guess: None,
        keep_logs: bool = False,
        is_export: bool = False,
        only_chats: bool = False,
    ) -> list[str]:
        """With `keep_logs`, rows in the forms of a program stay, since a packer has to learn just those."""
        logs = [] if keep_logs else self._logs
        self._drop(logs)
        chat = self._chat(without=logs)
        readings = [] if keep_logs else data.readings(self._heads)
        if is_export or (chat.is_conversation and len(chat.messages) > 1):
            self._rows = list(chat.texts(is_export, self.names))
            self._heads = {index: head for index, head in self._heads.items() if index not in chat.heads}
        self._drop(readings)
        if not only_chats:
            readings += self._take_off_stamps(keep_logs)
            self._take_off_numbers()
            self._take_off_speakers()
        if logs or readings:
            guessed(Guesswork.DATA)
        for place, row in zip(self._places, self.names.deleted_from(self._rows), strict=True):
            self._all[place] = row
        return self._all

    def _chat(self, without: list[int]) -> Chat:
        return Chat(self._rows, {index: self._heads[index] for index in sorted(self._heads.keys() - without)})

    def _left(self) -> dict[int, str]:
        return {index: self._rows[index] for index in self._suspects if self._rows[index]}

    def _drop(self, indices: Iterable[int]) -> None:
        for index in indices:
            self._rows[index] = ""
            self._heads.pop(index, None)

    def _take_off_stamps(self, keep_logs: bool) -> list[int]:
        """Dates and times, with the senders and other fields around them. Returns the readings among those rows."""
        rows, left = self._rows, self._left()
        loose = {
            index: head for index in left if index not in self._heads and (head := stamps.loose_head_of(left[index]))
        }
        heads = {index: head for index, head in self._heads.items() if head.is_distinct}
        bare = {index: None for index, head in self._heads.items() if not head.sender}
        heads |= {index: self._heads[index] for index in recurring(bare)}
        heads |= {index: loose[index] for index in recurring(dict.fromkeys(loose), least=2, near=inf)}
        heads = data.close_together(heads) if keep_logs else heads
        self.names.speakers.update(head.sender for head in heads.values() if may_be_name(head.sender))
        for index in (index for index in heads if _FIELD.match(rows[index]) and not heads[index].text):
            self._take_off_fields(index)
        for index, head in heads.items():
            rows[index] = head.text
        timed = {index: head for index, head in sorted(heads.items()) if stamps.has_time(left[index])}
        self._take_off_senders([index for index, head in timed.items() if not head.text], left)
        first_words = [head.text.partition(" ")[0] for head in timed.values() if " " in head.text]
        if _take_turns([word for word in first_words if len(word) > 2 and word.istitle()], len(timed)):
            self.names.speakers.update(first_words)  # 10:15 Ada is the van free
        self._drop(readings := [] if keep_logs else data.readings(timed))
        return readings

    def _take_off_fields(self, stamp: int) -> None:
        """The rows such as "From: Ada" around one such as "Sent: 4 Mar 2031 19:15"."""
        for step in (-1, 1):
            for index in count(stamp + step, step):
                field = _FIELD.match(self._rows[index]) if 0 <= index < len(self._rows) else None
                if not field or labels.may_hold_one(field["key"]):
                    break
                if field["key"] in _PEOPLE_FIELDS:
                    self.names.members.add(field["value"].partition("<")[0])
                self._rows[index] = ""

    def _take_off_senders(self, stamp_rows: list[int], before: dict[int, str]) -> None:
        """Beside rows that hold only a time, a sender or a book's title may stand, always at the same distance."""

        def labels_at(step: int) -> dict[int, str]:
            rows = {
                index + step: self._rows[index + step] for index in stamp_rows if 0 <= index + step < len(self._rows)
            }
            rows = {index: row.strip() for index, row in rows.items() if any(map(str.isalpha, row))}
            counts = Counter(rows.values())
            return {
                index: row
                for index, row in rows.items()
                if (may_be_name(row) or (counts[row] > 1 and not is_finished(row)) or row.endswith(")"))
                and not labels.may_hold_one(row)
            }

        found = max(map(labels_at, (-1, 1, -2)), key=lambda rows: 2 * len(rows) - len(set(rows.values())))
        if len(found) >= max(2, 0.6 * len(stamp_rows)):
            self._drop(found)
            if all(len(before[index]) < 80 or index in self._heads for index in stamp_rows):
                self.names.speakers.update(filter(may_be_name, found.values()))

    def _take_off_numbers(self) -> None:
        """References such as "Luke 1:2", and numbers that count up."""
        left = self._left()
        ends = {index: match.end() for index, row in left.items() if (match := _REFERENCE.match(row))}
        numbers = {index: match for index, row in left.items() if (match := _NUMBER.match(row))}
        offsets = {index: int(match["number"]) - place for place, (index, match) in enumerate(numbers.items())}
        for index in recurring(dict.fromkeys(ends)):
            self._rows[index] = left[index][ends[index] :]
        for index in recurring(offsets, least=3):
            self._rows[index] = left[index][numbers[index].end() :]

    def _take_off_speakers(self) -> None:
        """Names that take turns, as in a play. A note has many labels, so there they must follow closely."""
        heads = {index: match for index, row in self._left().items() if (match := _SPEAKER.match(row))}
        names = {index: (match["name"] or match["nickname"] or match["role"]).strip() for index, match in heads.items()}
        speakers = {
            index: None
            for index, name in names.items()
            if may_be_name(name) and name.lower() not in _NO_SPEAKERS and not labels.may_hold_one(name)
            if not (self._is_note and name.islower())
        }
        for run in runs(speakers, near=2 if self._is_note else data.NEAR):
            if _take_turns([names[index] for index in run], len(run)):
                self.names.speakers.update(names[index] for index in run)
                for index in run:
                    self._rows[index] = self._rows[index][heads[index].end() :]


def _take_turns(names: list[str], rows: int) -> bool:
    """Whether most of so many rows have one of two or more names that recur."""
    counts = [number for number in Counter(names).values() if number > 1]
    return len(counts) > 1 and sum(counts) >= 0.7 * rows
