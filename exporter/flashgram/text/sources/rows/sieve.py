"""Take the heads and logs off the rows of a text. Each row keeps its place, even if nothing is left of it."""

import re
from collections import Counter
from collections.abc import Iterable

from flashgram.text.privacy import labels
from flashgram.text.prose import is_finished
from flashgram.text.report import Guessed, Guesswork
from flashgram.text.sources.rows import data
from flashgram.text.sources.rows.chats import Chat
from flashgram.text.sources.rows.data import recurring, runs
from flashgram.text.sources.rows.stamps import Names, has_time, head_of, loose_head_of, may_be_name

_MAY_HAVE_HEAD = re.compile(r"[^\d:：]*[\d:：]|\s*(?:[<\[]|[A-ZА-Я]{3})")  # few rows of prose start so
_NUMBER = re.compile(r"\s*[\[(#]?(?P<number>\d{1,7})(?:[.):\]]\s+|\t| +(?![a-z]))(?=\S)")  # not "2 eggs"
_REFERENCE = re.compile(
    r"""\s* \[? (?: [1-3][ ]? )? ( [A-ZÀ-ÞА-Я][a-zß-ÿа-я]{1,20} (?:\.|[ ]of)? [ ]? ){0,3}    # 1 Kings, Song of Songs
        \d{1,3} (?: (?: :\d{1,3} ){1,2} | (?(1) (?: ,\d\d? | (?=:) ) | (?!) ) )            # 2:3, Joh 3,16, or Day 4:
        \]? (?: [ ][-–] | [.:] )? \s+ (?=\S)""",
    re.VERBOSE,
)
_SPEAKER = re.compile(
    r"""\s* (?: (?P<name> [^\W\d_] [^:,!?]{1,30} ) (?: :\s+ | :$ | ： ) | <(?!unk>) (?P<nickname> [^<>\s]{2,30} ) >\s+
              | (?P<role> [A-ZÀ-ÞА-Я] [A-ZÀ-ÞА-Я '’]{2,30} ) (?: \.\s+ (?![a-z]) | \.?$ ) )""",
    re.VERBOSE,
)
_NO_SPEAKERS = ("question", "answer", "frage", "antwort")  # they mark what a model for answers looks for
_FIELD = re.compile(r"(?P<key>[A-Z][\w-]{1,20}):\s(?P<value>.*)")
_LONGEST_STAMP = 80
_PEOPLE_FIELDS = ("From", "To", "Cc", "Von", "An")


class Sieve:
    """With `keep_logs`, the rows that programs write stay, since a model for messages has to learn just those."""

    def __init__(self, rows: Iterable[str], is_note: bool = False, keep_logs: bool = False) -> None:
        self._all, self._is_note, self._keep_logs = list(rows), is_note, keep_logs
        self._places = [place for place, row in enumerate(self._all) if row and not row.isspace()]
        self._rows = [self._all[place] for place in self._places]
        self._suspects = [index for index, row in enumerate(self._rows) if _MAY_HAVE_HEAD.match(row, 0, 100)]
        self._heads = {index: head for index in self._suspects if (head := head_of(self._rows[index]))}
        self.names, self._has_logs = Names(), False
        self._drop_logs(data.log_entries(self._left(), is_note))
        self.chat = Chat(self._rows, self._heads)

    def prose(self, guessed: Guessed, is_export: bool = False, only_chats: bool = False) -> list[str]:
        """`is_export` says that the whole text is an exported chat. With `only_chats`, other heads stay."""
        readings = data.readings(self._heads)
        if is_export or (self.chat.is_conversation and len(self.chat.messages) > 1):
            self._rows = list(self.chat.texts(is_export, self.names))
            self._heads = {index: head for index, head in self._heads.items() if index not in self.chat.heads}
        self._drop_logs(readings)
        if not (is_export or only_chats):
            self._take_off_stamps()
            self._take_off_numbers()
            self._take_off_speakers()
            self._take_off_captions()
        if self._has_logs:
            guessed(Guesswork.DATA)
        for place, row in zip(self._places, self.names.deleted_from(self._rows), strict=True):
            self._all[place] = row
        return self._all

    def _left(self) -> dict[int, str]:
        """The rows that may have a head and are not yet empty."""
        return {index: self._rows[index] for index in self._suspects if self._rows[index]}

    def _row(self, index: int) -> str:
        return self._rows[index].strip() if 0 <= index < len(self._rows) else ""

    def _drop_logs(self, indices: list[int]) -> None:
        for index in () if self._keep_logs else indices:
            self._rows[index], self._has_logs = "", True
            self._heads.pop(index, None)

    def _take_off_stamps(self) -> None:
        """Dates and times, with the senders and other fields around them."""
        left = self._left()
        loose = {index: head for index in sorted(left.keys() - self._heads) if (head := loose_head_of(left[index]))}
        bare_times = recurring({index: None for index, head in self._heads.items() if not head.sender})
        heads = {index: head for index, head in self._heads.items() if head.is_distinct}
        heads |= {index: self._heads[index] for index in bare_times} | (loose if len(loose) > 1 else {})
        heads = data.close_together(heads) if self._keep_logs else heads
        for index, head in heads.items():
            self._rows[index] = head.text
            self.names.speakers.update([head.sender] * may_be_name(head.sender))
            if not head.text and _FIELD.match(left[index]):
                self._take_off_fields(index)
        timed = {index: head for index, head in sorted(heads.items()) if has_time(left[index])}
        alone = [index for index, head in timed.items() if not head.text]
        if len(found := max((self._labels_beside(alone, step) for step in (-1, 1, -2)), key=_merit)) > 1:
            is_chat = all(len(left[index]) < _LONGEST_STAMP for index in alone)  # else they are the titles of books
            self.names.speakers.update(filter(may_be_name, found.values() if is_chat else ()))
            for index in found:
                self._rows[index] = ""
        first_words = [head.text.partition(" ")[0] for head in timed.values() if " " in head.text]
        if _take_turns(names := [word for word in first_words if len(word) > 2 and word.istitle()], len(timed)):
            self.names.speakers.update(names)  # 10:15 Ada is the van free
        self._drop_logs(data.readings(timed))

    def _take_off_fields(self, stamp: int) -> None:
        """The rows such as "From: Ada" around one such as "Sent: 4 Mar 2031 19:15"."""
        for step in (-1, 1):
            index = stamp
            while (field := _FIELD.match(self._row(index := index + step))) and not labels.may_hold_one(field["key"]):
                self.names.members.update([field["value"].partition("<")[0]] * (field["key"] in _PEOPLE_FIELDS))
                self._rows[index] = ""

    def _labels_beside(self, stamp_rows: list[int], step: int) -> dict[int, str]:
        """The rows at this distance from rows that hold only a time, if most are senders or the titles of books."""
        rows = {index + step: self._row(index + step) for index in stamp_rows}
        counts = Counter(row for row in rows.values() if any(map(str.isalpha, row)) and not is_finished(row))
        found = {
            index: row
            for index, row in rows.items()
            if counts[row] and (may_be_name(row) or counts[row] > 1 or row[-1] == ")") and not labels.may_hold_one(row)
        }
        return found if len(found) >= 0.6 * len(rows) else {}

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

    def _take_off_captions(self) -> None:
        """Rows such as "Page 3 of 9", which recur between sentences and are alike but for their numbers."""
        forms = {
            index: data.DIGITS.sub("0", row)
            for index, row in self._left().items()
            if not self._keep_logs
            and is_finished(self._row(index + 1) or self._row(index - 1))
            and not is_finished(row)
            if re.search(r"(?<![\w-])\d", self._all[self._places[index]]) and not labels.may_hold_one(row)
        }
        for index in recurring(forms, least=3):
            self._rows[index] = ""


def _merit(rows: dict[int, str]) -> int:
    """How likely these rows are labels. Each counts, and one that repeats another counts twice."""
    return 2 * len(rows) - len(set(rows.values()))


def _take_turns(names: list[str], rows: int) -> bool:
    """Whether most of so many rows have one of two or more names that recur."""
    counts = [number for number in Counter(names).values() if number > 1]
    return len(counts) > 1 and sum(counts) >= 0.7 * rows
