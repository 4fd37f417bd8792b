"""The answers and cards that a board would give, as `generate` gives them."""

from collections.abc import Iterator
from itertools import repeat

from flashgram.model import Generation
from flashgram.runtime.wasm.kernel import Kernel


def answers(kernel: Kernel, question: bytes, seed: int) -> Iterator[Generation]:
    """A question's sentences in turn, or without a question the cards. Each call needs a kernel of its own."""
    kernel.ask("begin_answers", seed % (1 << 32))
    while parts := kernel.ask("next_answer", question):
        yield Generation("".join(parts), tuple(parts[-1].split()), ended=True, topic=parts[0])
    yield from repeat(Generation("", (), ended=True, off_topic=True))
