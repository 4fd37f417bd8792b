"""The twin of wasm/glue/, which describes each request. What only the ES module reads is left out of the replies."""

import struct
from collections.abc import Sequence
from copy import copy
from functools import lru_cache
from typing import Any

from flashgram.image.layout import CERTAIN, END_WORD, LINE_START, UNKNOWN_WORD, Context, Level, mixture
from flashgram.image.letters import past_letter
from flashgram.reference.answers import Answering
from flashgram.reference.messages.packing import FORM, Packer
from flashgram.reference.reader import Reader, Suggestions
from flashgram.reference.sampling import Kernel, Stop
from flashgram.reference.typing import saving
from flashgram.reference.typing.memory import MODEL_WEIGHT
from flashgram.reference.typing.suggestions import LETTER_CERTAIN, Keyboard
from flashgram.reference.writing import Sentences
from flashgram.reporting import FlashgramError

_Guesses = list[tuple[str, int]]
_SEARCHES = 8
_reader_of, _packer_of = lru_cache(2)(Reader), lru_cache(2)(Packer)  # each stream of lines opens the image anew


class Requests:
    def __init__(self, image: bytes) -> None:
        self._reader = _reader_of(image)
        self._answering = Answering(self._reader)

    def answer(self, name: str, requests: list[Sequence[int | bytes]]) -> list[Any]:
        if not hasattr(self, name):  # the requests of messages.c are the packer's methods
            return [self._ask_packer(name, *arguments) for arguments in requests]
        return [getattr(self, name)(*arguments) for arguments in requests]

    # model.c

    def probability(self, context: int, word: int) -> tuple[str, int]:
        tables = self._reader.tables
        chain, band = tables.chain(Context(*divmod(context, 1 << 16))), tables.band_of[word]
        weights = {level: table.of.get(level.lists.of(word), 0) for level, table in chain.items()}

        def at_level(level: Level, lower: float) -> float:
            return (weights[level] + chain[level].escape * lower) / 256 if level in chain else lower

        found = mixture(1 / tables.classes, at_level, lambda lower: lower * (band.weight / 256 / band.words))
        return struct.pack("<d", found).hex(), [*map(bool, map(weights.get, Level)), True].index(True)

    def spellings(self, word_class: int) -> Sequence[str]:
        return self._reader.contents.classes[word_class].spellings

    def next_words(self, prompt: bytes, count: int) -> _Guesses:
        guesses = self._reader.tables.predict(self._reader.context(prompt), 0, count)
        return [(self._reader.spell(word).decode(), probability) for word, probability in guesses]

    # writing.c

    def begin_lines(self, about: bytes, seed: int, *settings: int) -> bool:
        kernel = Kernel(self._reader)
        kernel.seed(seed)
        self._sentences = sentences = Sentences(kernel)
        kernel.temperature, kernel.top_k, kernel.length, tries, sentences.width = settings
        sentences.tries = tries or sentences.tries
        return sentences.write_about(about)

    def line(self, prompt: bytes, searches: int = _SEARCHES) -> tuple[list[tuple[str, str]], str, bool]:
        sentences, kernel = self._sentences, self._sentences.kernel
        sentences.start(prompt)
        words: list[tuple[str, str]] = []
        while not isinstance(text := sentences.next(), Stop):
            is_word = kernel.written > len(words)  # and not a mark that closes a bracket of the prompt
            words.append((text.decode(), self._reader.spell(kernel.context.last).decode() if is_word else ""))
        if text is Stop.NO_SENTENCE and searches > 1:
            return self.line(prompt, searches - 1)
        return words, text.value, sentences.is_off_topic

    # answers.c

    def begin_answers(self, seed: int) -> None:
        self._answering.seed(seed)

    def next_answer(self, question: bytes) -> list[str] | None:
        found = self._answering.ask(question) if question else self._answering.draw()
        return [part.decode() for part in found] if found else None

    def suggest_topics(self, text: bytes, count: int) -> list[str]:
        return [name.decode() for name in self._answering.suggest(text, count)]

    # messages.c

    def is_packed(self, data: bytes) -> bool:
        return bool(FORM.match(data))

    def _ask_packer(self, name: str, *arguments: int | bytes) -> str | FlashgramError:
        method = getattr(_packer_of(self._reader), name)
        try:
            output: str | bytes = method(*arguments)
        except FlashgramError as error:
            return error
        return (output.encode() if isinstance(output, str) else output).hex()

    # typing.c

    def use_memory(self, size: int, entries: bytes) -> None:
        self._keyboard = Keyboard(self._reader, size)
        self._memory = memory = self._keyboard.memory
        self.learn, self.forget = memory.learn, memory.forget
        memory.from_bytes(entries)
        self._line_memory, self._context = copy(self._memory), LINE_START

    def suggest(self, text: bytes, count: int) -> _Guesses:
        return _decoded(self._keyboard.complete(text, count))

    def keypad(self, text: bytes, count: int, keys: bytes, layout: bytes, whole: bool) -> _Guesses:
        return _decoded(self._keyboard.keypad(text, keys, count, layout.decode(), whole))

    def next_letters(self, text: bytes) -> _Guesses:
        return _decoded(self._keyboard.next_letters(text), CERTAIN // LETTER_CERTAIN)

    def entries(self) -> str:
        return self._memory.to_bytes().hex()

    def save_memory(self, storage: bytes) -> str:
        saving.save(self._memory, saved := bytearray(storage))
        return saved.hex()

    def load_memory(self, storage: bytes) -> bool:
        return saving.load(self._memory, storage)

    # keystrokes.c

    def type_line(self, line: bytes, counts: bytes, count: int) -> int:
        words = line.split(b" ")
        counted = (at for at, word in enumerate(words[: len(counts)]) if counts[at] and word)
        saved = sum(self._letters_spared(b" ".join([*words[:at], b""]), words[at], count) for at in counted)
        self.learn(line)
        return saved

    def _letters_spared(self, before: bytes, word: bytes, count: int) -> int:
        def key(text: bytes) -> bytes:
            return text if self._reader.tokenized else self._reader.letters.fold(text).text

        typed = 0
        while typed < len(word):
            if key(word) in [key(offer) for offer, _ in self._keyboard.complete(before + word[:typed], count)]:
                break
            typed = past_letter(word, typed)
        return len(word[typed:].decode())

    # recall.c

    def recall(self, word: int, letters: bytes, is_typed: bool) -> tuple[int, int]:
        memory = self._line_memory
        token = next(memory.words_of(letters), None)
        entry = memory.entry_for(*token) if token else None
        weights, scale = memory.weights(self._context)
        counted = {old: weight for old, weight in weights.items() if not old.letters or self._memory.find(old)}
        if word != UNKNOWN_WORD:
            effect = scale * MODEL_WEIGHT, scale * sum(weight for old, weight in counted.items() if old.word == word)
        elif entry and entry.letters and (learned := memory.find(entry)) in counted:
            effect = 0, scale * counted[learned]
        else:
            effect = scale * MODEL_WEIGHT, 256 * MODEL_WEIGHT - scale * (MODEL_WEIGHT + sum(counted.values()))
        if is_typed and word == END_WORD:
            self._line_memory, self._context = copy(self._memory), LINE_START
        elif is_typed:
            if token:
                memory.remember(*token, self._context)
            self._context = self._context.then(token[1] if token else UNKNOWN_WORD)
        return effect


def _decoded(suggestions: Suggestions, unit: int = 1) -> _Guesses:
    return [(letters.decode(errors="replace"), probability * unit) for letters, probability in suggestions]
