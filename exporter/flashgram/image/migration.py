"""Open an image of any released format, as one that today's kernel reads."""

from collections.abc import Iterator

from flashgram.errors import FlashgramError
from flashgram.image import layout
from flashgram.image.layout import FORMAT_VERSION, SPELLING_RUN, Header
from flashgram.image.letters import Folded
from flashgram.image.reader import Cursor, Image
from flashgram.image.writer import pack


def open_image(data: bytes) -> Image:
    """The checksum comes first, so that a changed version byte counts as damage."""
    if not data.startswith(layout.MAGIC) or len(data) <= Header.VERSION + layout.CHECKSUM_BYTES:
        raise FlashgramError("This is not a flashgram model image, or it is damaged. Export it again.")
    if layout.stored_checksum(data) != layout.checksum(data[: -layout.CHECKSUM_BYTES]):
        raise FlashgramError("The model image is damaged: its checksum is wrong. Export it again.")
    version = data[Header.VERSION]
    if version == 1:
        return Image(pack(_Format1(data).contents))
    if not layout.OLDEST_ON_A_BOARD <= version <= FORMAT_VERSION:
        raise FlashgramError(
            f"The model image has format {version}, and this flashgram reads formats up to {FORMAT_VERSION}. "
            "Upgrade flashgram, or export it again."
        )
    return Image(data)


class _Format1(Image):
    """It has the same tables. It has fewer header fields and no top shares, and it stores its spellings otherwise."""

    _FIELDS = (
        *(field for field in Header if field <= Header.BUCKET_MASK),
        *(Header.KINDS, Header.CASES, Header.ROOT, Header.DIRECTORY, Header.UNIFORM),
    )
    _CAPITAL_MARK = 1

    def _read_header(self) -> dict[Header, int]:
        fields = {field: self._cursor.number(field.width) for field in self._FIELDS}
        return fields | {
            Header.PURPOSE: 0,
            Header.NEEDS_STOP: 1,
            Header.KEYPAD: fields[Header.ROOT],
            Header.LETTER_TABLES: len(self._cursor.data),
        }

    def _read_words(self, size: int, capital_first: bool) -> Iterator[Folded]:
        """Each head stands before its tails, and a mark stands before the letter whose case it flips."""
        for first in range(0, size, SPELLING_RUN):
            run = Cursor(self._cursor.sized())
            for _ in range(min(SPELLING_RUN, size - first)):
                text, capitals, capital = bytearray(), [], capital_first
                for byte in self._expand(run.number(), run):
                    if byte == self._CAPITAL_MARK:
                        capital = not capital
                        continue
                    capitals += [len(text)] * capital
                    text.append(byte)
                    capital = False
                yield Folded(bytes(text), tuple(capitals))
