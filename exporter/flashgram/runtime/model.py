"""An exported model, behind the interface of all models. It asks the kernel, so its results are those of a board."""

import os
from collections.abc import Container, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import repeat
from pathlib import Path
from typing import Any

from flashgram.image.layout import CERTAIN, OLDEST_ON_A_BOARD, Header, PurposeName, read_field, stored_checksum
from flashgram.model import Generation, Prediction, Predictions, Sampling
from flashgram.ready import lacking_model
from flashgram.reference.messages.failures import BAD_PACKET, NO_CHECK, NO_LETTER_TABLES, NO_ROOM, TOO_LONG
from flashgram.reporting import FlashgramError
from flashgram.runtime.scoring import Scoring
from flashgram.runtime.wasm.kernel import Kernel
from flashgram.text.tokenizer import Splitting, fold, normalize, tokenize

FAILURES = {1: NO_ROOM, 2: BAD_PACKET, 3: NO_LETTER_TABLES, 5: NO_CHECK, 16: TOO_LONG}
"""By the numbers that glue/messages.c gives them."""
FAILURES |= {32 + label: str(lacking_model(label)) for label in range(32)}

_Data = str | bytes | memoryview


class Packing:
    """The part of an exported model that packs. Text is packed as UTF-8, and `bare` leaves out the check."""

    _kernel: Kernel

    def pack(self, message: str | bytes, *, bare: bool = False) -> bytes:
        return self.convert("pack", [message], bare)[0]

    def pack_framed(self, message: str | bytes, *, bare: bool = False) -> bytes:
        """It holds no zero byte, so a link may end it or pad it with zeros."""
        return self.convert("pack_framed", [message], bare)[0]

    def pack_printable(self, message: str | bytes, *, bare: bool = False) -> str:
        """For a link that carries only printable text."""
        return self.convert("pack_printable", [message], bare)[0].decode()

    def unpack(self, packet: bytes, *, bare: bool = False) -> bytes:
        return self.convert("unpack", [memoryview(packet)], bare)[0]

    def receive(self, data: str | bytes, *, bare: bool = False) -> bytes:
        """Unpacks the framed or printable form, and passes plain text on. Only `bare` takes a bare packet."""
        return self.convert("receive", [data], bare)[0]

    def is_packed(self, data: str | bytes) -> bool:
        """Whether this begins as a framed or printable packet of any model does. Only `receive` finds damage."""
        return bool(self._kernel.ask("is_packed", _bytes_of(data)))

    def pack_all(self, messages: Iterable[str | bytes], *, bare: bool = False) -> list[bytes]:
        return self.convert("pack", messages, bare)

    def unpack_all(self, packets: Iterable[bytes], *, bare: bool = False) -> list[bytes | None]:
        """None stands for a packet that is damaged, or of another model."""
        outputs = self._outputs("unpack", map(memoryview, packets), bare)
        return [output if isinstance(output, bytes) else None for output in outputs]

    def receive_all(self, received: Iterable[str | bytes], *, bare: bool = False) -> list[bytes | FlashgramError]:
        """Where `receive` would raise an error about the data, the list holds it."""
        return self._outputs("receive", received, bare)

    def convert(self, method: str, inputs: Iterable[_Data], bare: bool) -> list[bytes]:
        """What the method of this name gives for each input. The first failure is raised."""
        outputs = []
        for output in self._outputs(method, inputs, bare):
            if isinstance(output, FlashgramError):
                may_be_bare = method == "unpack" and not bare
                raise FlashgramError(BAD_PACKET.replace(".", ", or bare.")) if may_be_bare else output
            outputs.append(output)
        return outputs

    def _outputs(self, method: str, inputs: Iterable[_Data], bare: bool) -> list[bytes | FlashgramError]:
        return list(map(_output, self._kernel.ask_all(method, [(_bytes_of(data), bool(bare)) for data in inputs])))


def _bytes_of(data: _Data) -> bytes:
    return data.encode() if isinstance(data, str) else bytes(memoryview(data))


def _output(reply: str | int | FlashgramError) -> bytes | FlashgramError:
    """A model that cannot pack at all raises its error. That of one message or packet is returned."""
    if isinstance(reply, str):
        return bytes.fromhex(reply)
    error = FlashgramError(FAILURES[reply]) if isinstance(reply, int) else reply
    if str(error) == NO_LETTER_TABLES:
        raise error
    return error


LIMITS = {"seed": (1 << 32) - 1, "temperature": 10, "top_k": 8, "length": 255, "tries": 255, "width": 255}
"""The most that the kernel takes for each field of `Sampling`, in the order in which it takes them."""
MOST_GUESSES = 255
"""The C kernel lists no more words at once. A longer list comes from the reference."""
MEMORY_BYTES = _LEAST_BYTES, _MOST_BYTES = 128, 65_535
"""The least and the most of a memory, and of the storage that it is saved in."""
_MOST_LINES_AHEAD = 64
_MOST_THREADS = 4
_CONTROLS_AS_SPACES = bytes.maketrans(bytes(range(32)), b" " * 32)


class ImageModel(Packing, Scoring):
    """Threads may share one."""

    file: Path | None = None
    """Where it was loaded from."""

    def __init__(self, stored: bytes, memory: int = 0, learned: bytes = b"") -> None:
        check_memory_size(memory)
        self.image, self._kernel = _open(stored)
        """As a board takes it. Only format 1 differs from what was stored."""
        self.stored, self.format, self.checksum = stored, stored[Header.VERSION], stored_checksum(stored)
        """Of the image as its export and its firmware hold it."""
        self.order, self.missing_types = self.image[Header.ORDER], read_field(self.image, Header.MISSING_TYPES)
        self._is_tokenized = bool(self.image[Header.TOKENIZED])
        self.splitting = Splitting.TOKENIZED if self._is_tokenized else Splitting.PROSE
        self._name_of = str if self._is_tokenized else _fold_each_letter if self.format == 1 else fold
        self.purpose: PurposeName = PurposeName.stored_as(self.image[Header.PURPOSE])
        self.keeps_lines = self.purpose.keeps_lines
        self.default_tries = 0 if self.purpose is PurposeName.WRITING else 1
        """Only a model for writing looks for whole sentences unasked. 0 leaves their number to the kernel."""
        self.memory = memory
        self._kernel.ask("use_memory", memory, learned)

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy or a pickle opens the image anew, and takes over what was learned."""
        return type(self), (self.stored, self.memory, self._learned()), {"file": self.file}

    def knows(self, word: str) -> bool:
        """In a prompt, a board also finds a word of tokenized text in another letter case."""
        return super().knows(word) or fold(word) in map(fold, self.words)

    # Writing

    def generate(self, prompt: str, sampling: Sampling) -> Iterator[Generation]:
        kernel = Kernel(self.image)  # it holds the stream of random numbers, so each call needs one of its own
        text, about = self._encoded(prompt), self._encoded(sampling.about).strip()
        if self.purpose is PurposeName.ANSWERS:
            yield from _answers(kernel, text.strip() or about, sampling.seed)
        settings = {**vars(sampling), "tries": sampling.tries or self.default_tries}
        for name, most in LIMITS.items():
            if not 0 <= settings[name] <= most:
                raise FlashgramError(f"A board takes --{name.replace('_', '-')} up to {most}, not {settings[name]}.")
        settings["temperature"] = round(100 * sampling.temperature)
        if not kernel.ask("begin_lines", about, *(settings[name] for name in LIMITS)):
            raise sampling.lacks_word()
        ahead = 1  # many lines in one call are quicker, but the caller may want just one
        while True:
            for written, stop, is_off_topic in kernel.ask_all("line", [(text,)] * ahead):
                if stop == "no sentence":
                    raise sampling.no_sentence_fits()
                continuation = "".join([word[0] for word in written]).removeprefix(" ")
                words = tuple([self._name_of(word[1]) for word in written if word[1]])
                cycle = _cycle(tokenize(prompt, self.splitting), words) if stop == "cycle" else ()
                yield Generation(continuation, words, stop == "end", cycle, bool(is_off_topic))
            ahead = min(2 * ahead, _MOST_LINES_AHEAD)

    # Typing

    def next_words(self, prompt: str, count: int) -> Predictions:
        return _predictions(self._ask_for_list("next_words", prompt, count))

    def suggest(self, text: str, count: int) -> Predictions:
        if self.purpose is PurposeName.ANSWERS:  # it completes topics, which are all as likely
            topics = self._ask_for_list("suggest_topics", text, count)
            return Predictions(Prediction(topic, 1 / len(topics)) for topic in topics)
        return _predictions(self._ask_for_list("suggest", text, count))

    def keypad(
        self, text: str, digits: str, count: int, *, layout: str | None = None, whole: bool = False
    ) -> Predictions:
        if layout is not None or digits.strip("0123456789"):
            from flashgram.reference.typing.matching import check_keys

            check_keys(layout, digits)
        keys = " ".join((layout or "").split()).encode(errors="replace")
        return _predictions(self._ask_for_list("keypad", text, count, digits.encode(), keys, bool(whole)))

    def next_letters(self, text: str) -> Predictions:
        return _predictions(self._kernel.ask("next_letters", self._encoded(text)))

    def keys_saved(self, lines: Sequence[list[str]], words: Container[str], count: int) -> int:
        """By a typist who takes a word once it is among `count` suggestions, and learns each line once it is typed.

        Of a line's tokens, only `words` count. Each core types a part, on a copy of the kernel.
        """
        from concurrent.futures import ThreadPoolExecutor

        texts = [self._encoded(" ".join(line)) for line in lines]
        counted = [bytes([token in words for token in line]) for line in lines]
        size, parts = len(lines) // min(os.cpu_count() or 1, _MOST_THREADS) + 1, []
        with ThreadPoolExecutor() as threads:
            for start in range(0, len(lines), size):
                requests = zip(texts[start : start + size], counted[start:], repeat(count))
                parts.append(threads.submit(self._copy_kernel().ask_all, "type_line", requests))
                if self.memory:
                    self._ask_memory("learn", zip(texts[start : start + size]))
        return sum(sum(part.result()) for part in parts)

    def _ask_for_list(self, name: str, text: str, count: int, *others: int | bytes) -> Any:
        kernel = self._copy_kernel(reference=True) if count > MOST_GUESSES else self._kernel
        return kernel.ask(name, self._encoded(text), max(0, count), *others)

    def _encoded(self, text: str) -> bytes:
        return (text if self._is_tokenized else normalize(text)).encode(errors="replace").translate(_CONTROLS_AS_SPACES)

    # The memory

    def learn(self, line: str) -> None:
        self._ask_memory("learn", [(self._encoded(part),) for part in line.splitlines()])

    def forget(self, words: str | None = None) -> None:
        """Take these words out of the memory, or all."""
        if self.memory and words is None:
            self._ask_memory("use_memory", [(self.memory, b"")])
        elif self.memory and words:
            self._ask_memory("forget", [(self._encoded(words),)])

    def save_memory(self, storage: bytearray) -> None:
        """Write the bytes that a board would write into an EEPROM of this size."""
        storage[:] = bytes.fromhex(self._ask_storage("save_memory", storage))

    def load_memory(self, storage: bytes | bytearray) -> bool:
        """False if the storage holds no sound save; the memory then stays as it is."""
        return bool(self._ask_storage("load_memory", storage))

    def _ask_storage(self, name: str, storage: bytes | bytearray) -> Any:
        if not _LEAST_BYTES <= (size := len(storage)) <= _MOST_BYTES:
            raise FlashgramError(f"A memory is saved in {_LEAST_BYTES} to {_MOST_BYTES:,} bytes, not in {size:,}.")
        return self._ask_memory(name, [(bytes(storage),)])[0]

    def _ask_memory(self, name: str, requests: Iterable[Sequence[int | bytes]]) -> list[Any]:
        if not self.memory:
            raise FlashgramError("This model has no memory. Load it with one, as in flashgram.load(path, memory=1024).")
        with self._kernel.lock:
            self._recalled = None
            return self._kernel.ask_all(name, requests)

    def _learned(self) -> bytes:
        return bytes.fromhex(self._kernel.ask("entries"))

    def _copy_kernel(self, *, reference: bool = False) -> Kernel:
        kernel = Kernel(self.image, reference=reference)
        kernel.ask("use_memory", self.memory, self._learned())
        return kernel


def check_memory_size(size: int) -> None:
    if size and not _LEAST_BYTES <= size <= _MOST_BYTES:
        raise FlashgramError(f"A memory has {_LEAST_BYTES} to {_MOST_BYTES:,} bytes, or 0 for none; not {size:,}.")


def _open(image: bytes) -> tuple[bytes, Kernel]:
    """What the kernel refuses is converted from an older format, or else the converter says what is wrong with it."""
    if read_field(image, Header.VERSION) >= OLDEST_ON_A_BOARD:
        with suppress(FlashgramError):
            return image, Kernel(image)

    from flashgram.image.reader import open_image

    image = open_image(image).data
    return image, Kernel(image)


def _fold_each_letter(word: str) -> str:
    """Format 1 knew no Turkish, so there "Işık" and "ışık" may be two words."""
    return "".join(map(fold, word))


def _answers(kernel: Kernel, question: bytes, seed: int) -> Iterator[Generation]:
    """A question's sentences in turn, or without a question the cards. It never ends."""
    kernel.ask("begin_answers", seed % (1 << 32))
    while parts := kernel.ask("next_answer", question):
        yield Generation("".join(parts), tuple(parts[-1].split()), ended=True)
    yield from repeat(Generation("", (), ended=True, off_topic=True))


def _cycle(prompt: list[str], words: tuple[str, ...]) -> tuple[str, ...]:
    """The words that were written since the line last ended with the same two."""
    line = [*prompt, *words]
    periods = (period for period in range(1, len(words)) if line[-period - 2 : -period] == line[-2:])
    return words[-next(periods, len(words)) :]


def _predictions(guesses: Iterable[Sequence[Any]]) -> Predictions:
    """Each guess begins with a spelling, which is empty for the end of the line, and an integer probability."""
    return Predictions([Prediction(guess[0] or None, guess[1] / CERTAIN) for guess in guesses])
