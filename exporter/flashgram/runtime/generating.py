"""The lines that a board's console would write, as `generate` gives them."""

from collections.abc import Iterator

from flashgram.errors import FlashgramError
from flashgram.generation import Generation, Sampling
from flashgram.image.purpose import PurposeName
from flashgram.runtime.reference.kernel.lines import MAX_LENGTH, MAX_TEMPERATURE, MAX_TOP_K, Kernel, Stop
from flashgram.runtime.reference.kernel.open import Reader
from flashgram.runtime.reference.writing.sentences import DEFAULT_TRIES, MOST_TRIES, MOST_WIDTH, Sentences
from flashgram.text.corpus.tokenizer import normalize

SEARCHES = 8
"""Where a board says that no sentence fits, it is asked again up to so many times."""


def write_lines(reader: Reader, prompt: bytes, sampling: Sampling) -> Iterator[Generation]:
    _check(sampling)
    kernel = Kernel(reader)
    kernel.temperature, kernel.top_k, kernel.length = round(100 * sampling.temperature), sampling.top_k, sampling.length
    kernel.seed(sampling.seed)
    sentences = Sentences(kernel)
    sentences.tries = sampling.tries or (DEFAULT_TRIES if reader.contents.purpose is PurposeName.WRITING else 1)
    sentences.width = sampling.width
    about = sampling.about if reader.tokenized else normalize(sampling.about)
    if not sentences.write_about(about.strip().encode(errors="replace")):
        raise sampling.lacks_word()
    while True:
        lines = (_line(sentences, prompt) for _ in range(SEARCHES))
        if (line := next(filter(None, lines), None)) is None:
            raise sampling.no_sentence_fits()
        yield line


def _line(sentences: Sentences, prompt: bytes) -> Generation | None:
    kernel = sentences.kernel
    sentences.start(prompt)
    reply, contexts = b"", [kernel.context]
    while not isinstance(result := sentences.next(), Stop):
        reply += result
        contexts[kernel.written :] = [kernel.context]  # a closing mark is no word
    if result is Stop.NO_SENTENCE:
        return None
    words = tuple(kernel.reader.names[context.last] for context in contexts[1:])
    period = 1 + contexts[-2::-1].index(contexts[-1]) if result is Stop.CYCLE else 0
    return Generation(reply.decode().removeprefix(" "), words, result is Stop.END, words[len(words) - period :])


def _check(sampling: Sampling) -> None:
    limits = {
        "--temperature": (sampling.temperature, MAX_TEMPERATURE // 100),
        "--top-k": (sampling.top_k, MAX_TOP_K),
        "--length": (sampling.length, MAX_LENGTH),
        "--tries": (sampling.tries or 1, MOST_TRIES),
        "--width": (sampling.width, MOST_WIDTH),
        "--seed": (sampling.seed, (1 << 32) - 1),
    }
    for name, (value, most) in limits.items():
        if not 0 <= value <= most:
            raise FlashgramError(f"A board takes {name} from 0 to {most}, not {value}.")
