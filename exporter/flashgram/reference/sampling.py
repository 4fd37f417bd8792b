"""Write a line, word by word, in integers. The twin of fg_sampling.c, which explains the method, and of fg_lines.c."""

from enum import Enum

from flashgram.image.layout import CERTAIN, END_WORD, FIRST_LANGUAGE, LINE_START, SECOND_LANGUAGE, Context
from flashgram.reference.reader import BAR_END, Reader
from flashgram.text.prose import Role

_MAX_TOP_K = 8
_ATTEMPTS = 4096  # draws for one word, before it is given up
_TRAIL = 8  # contexts that greedy decoding remembers, to notice a cycle

# Plain integers, because flags are slow in the inner loop.
GLUE_LEFT, GLUE_RIGHT, STOP = int(Role.GLUE_LEFT), int(Role.GLUE_RIGHT), int(Role.STOP)
PUNCTUATION, MUTED = int(Role.PUNCTUATION), int(Role.MUTED)
LANGUAGES = FIRST_LANGUAGE | SECOND_LANGUAGE


class Stop(Enum):
    END = "end"
    LENGTH = "length"
    CYCLE = "cycle"
    NO_SENTENCE = "no sentence"


class Generator:
    """Doty-Humphrey's small fast chaotic generator (SFC), with four bytes of state."""

    def __init__(self, seed: int) -> None:
        self.state = tuple(seed.to_bytes(4, "little"))
        for _ in range(16):
            self.byte()

    def byte(self) -> int:
        a, b, c, counter = self.state
        result = (a + b + counter) & 255
        self.state = b ^ b >> 2, 3 * c & 255, ((c << 3 | c >> 5) + result) & 255, (counter + 1) & 255
        return result

    def wide(self) -> int:
        """Any number of 16 bits."""
        return self.byte() << 8 | self.byte()

    def below(self, limit: int) -> int:
        """A byte of the state serves as the fraction, so that no outcome is favoured by rounding."""
        return (self.byte() << 8 | self.state[0]) * limit >> 16


class Kernel:
    def __init__(self, reader: Reader) -> None:
        self.reader, self._tables = reader, reader.tables
        self.temperature, self.top_k, self.length = 100, 0, 60
        self.seed(1)
        self.start(LINE_START)

    def seed(self, seed: int) -> None:
        self.generator = Generator(seed)

    def prompt(self, text: bytes) -> None:
        self.start(self.reader.context(text))

    def start(self, context: Context) -> None:
        self.context, self.written, self._trail = context, 0, list[Context]()
        self.role = self._tables.role(context.before_last) & LANGUAGES | self._tables.role(context.last)
        """That of the last word, with the languages of all words of the line."""

    def next(self) -> bytes | Stop:
        if self.written >= self.length:
            return Stop.LENGTH
        if self.is_greedy and self._has_returned():
            return Stop.CYCLE
        word = self.choose(self.barred())
        return Stop.END if word is None or word == END_WORD else self.write(word)

    def write(self, word: int) -> bytes:
        """Add a word to the line. Returns it with the space and the capital that prose needs there."""
        before, text = self.role, self.reader.spell(word)
        self.context, self.role = self.context.then(word), before & LANGUAGES | self._tables.role(word)
        self.written += 1
        if before & STOP and not self.reader.tokenized:
            text = self.reader.letters.capitalize(text)
        return text if before & GLUE_RIGHT or self.role & GLUE_LEFT else b" " + text

    @property
    def is_greedy(self) -> bool:
        return not self.temperature or self.top_k == 1

    def _has_returned(self) -> bool:
        """The trail starts afresh at each power of two, as in Brent's method, so it comes to lie within any cycle."""
        if self.context in self._trail:
            return True
        if self.written >= _TRAIL and self.written.bit_count() == 1:
            self._trail.clear()
        if len(self._trail) < _TRAIL:
            self._trail.append(self.context)
        return False

    def barred(self) -> int:
        """The roles of what would look broken as the next word."""
        barred = MUTED | self.role & PUNCTUATION
        if not self.written:
            barred |= STOP | BAR_END
        if self.role & (PUNCTUATION | STOP) == PUNCTUATION:
            barred |= BAR_END
        if self.role & LANGUAGES in (FIRST_LANGUAGE, SECOND_LANGUAGE):
            barred |= ~self.role & LANGUAGES
        return barred

    def choose(self, barred: int) -> int | None:
        """None if no word was found that is not barred."""
        if self.temperature != 100 or self.top_k:
            return self._choose_tempered(barred)
        for _ in range(_ATTEMPTS):
            if (word := self._draw(barred)) is not None:
                return word
        return None

    def _choose_tempered(self, barred: int) -> int | None:
        """Rejection sampling: a word is proposed, and accepted with P ** (1 / T) over the chance of its proposal."""
        top_k, power = min(self.top_k, _MAX_TOP_K), 25600 // max(self.temperature, 1)
        if power < 256 and not top_k:
            likeliest, pivot = None, CERTAIN // self._tables.classes * 7 >> 8
            headroom = 4 * (power * (255 - power) >> 8)
        else:
            best = self._tables.predict(self.context, barred, top_k or 1)
            likeliest, pivot = best[0] if best else (None, 0)
            if not best or not self.temperature:
                return likeliest
            headroom, power = 0, power if top_k else power - 256
        for _ in range(_ATTEMPTS):
            if top_k:
                word: int | None = best[self.generator.below(len(best))][0]
            else:
                word = self._draw_blindly(barred) if headroom and self.generator.byte() & 7 else self._draw(barred)
            if word is not None and (word == likeliest or self._accepts(word, pivot, power, headroom)):
                return word
        return likeliest

    def _accepts(self, word: int, pivot: int, power: int, headroom: int) -> bool:
        """With the chance x ** power, where x = P / pivot; with a headroom, 2 ** headroom * x ** power / (x + 1)."""
        probability, luck = self._tables.probability(self.context, word), 16 * 256 - _log2(self.generator.wide())
        if headroom:
            luck += headroom + _log2(pivot) - _log2(probability + pivot)
        return power * (_log2(pivot) - _log2(probability)) <= 256 * luck

    def _draw_blindly(self, barred: int) -> int | None:
        word = self.generator.below(self._tables.classes) << 8 | self.generator.byte()
        return word if word in self._tables.band_of and not self._tables.is_barred(word, barred) else None

    def _draw(self, barred: int) -> int | None:
        """One draw from the model as it is: a random byte either picks an entry of a table, or escapes to the next."""
        for level, table in self._tables.chain(self.context).items():
            if (point := self.generator.byte()) < len(table.by_byte):
                entry = table.by_byte[point]
                if level.lists_words:
                    return None if self._tables.is_barred(entry, barred) else entry
                return self._draw_from_class(entry, barred)
        return self._draw_from_class(self.generator.below(self._tables.classes), barred)

    def _draw_from_class(self, word_class: int, barred: int) -> int | None:
        if self._tables.is_barred(word_class << 8, barred):
            return None
        point = self.generator.byte()
        for band in self._tables.bands[word_class]:
            if (point := point - band.weight) < 0:
                break
        return band.first + (self.generator.below(band.words) if band.words > 1 else 0)


def _log2(x: int) -> int:
    """In 256ths: the exponent, the next eight bits, and a parabola that bends them."""
    exponent = (x | 1).bit_length() - 1
    fraction = (x | 1) << 8 >> exponent & 255
    return 256 * exponent + fraction + ((fraction * (255 - fraction) >> 8) * 90 + 128 >> 8)
