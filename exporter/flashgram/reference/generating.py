"""The lines that a board's console would write, as `generate` gives them."""

from collections.abc import Iterator

from flashgram.errors import FlashgramError
from flashgram.model import Generation, Sampling
from flashgram.reference.kernel import MAX_LENGTH, MAX_TEMPERATURE, MAX_TOP_K, Kernel, Stop
from flashgram.reference.reader import Reader


def write_lines(reader: Reader, prompt: bytes, sampling: Sampling) -> Iterator[Generation]:
    _check(sampling)
    kernel = Kernel(reader)
    kernel.temperature, kernel.top_k, kernel.length = (
        round(100 * sampling.temperature),
        sampling.top_k,
        sampling.length,
    )
    kernel.seed(sampling.seed)
    while True:
        kernel.prompt(prompt)
        reply, contexts = b"", [(kernel.a, kernel.b)]
        while not isinstance(result := kernel.next(), Stop):
            reply += result
            contexts.append((kernel.a, kernel.b))
        words = tuple(reader.names[b] for _, b in contexts[1:])
        period = 1 + contexts[-2::-1].index(contexts[-1]) if result is Stop.CYCLE else 0
        yield Generation(reply.decode().removeprefix(" "), words, result is Stop.END, words[len(words) - period :])


def _check(sampling: Sampling) -> None:
    limits = {
        "--temperature": (sampling.temperature, MAX_TEMPERATURE // 100),
        "--top-k": (sampling.top_k, MAX_TOP_K),
        "--length": (sampling.length, MAX_LENGTH),
        "--seed": (sampling.seed, (1 << 32) - 1),
    }
    for name, (value, most) in limits.items():
        if not 0 <= value <= most:
            raise FlashgramError(f"A board takes {name} from 0 to {most}, not {value}.")
