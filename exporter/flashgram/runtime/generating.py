"""The lines that a board would write, as `generate` gives them."""

from collections.abc import Callable, Iterator

from flashgram.errors import FlashgramError
from flashgram.model import Generation, Sampling
from flashgram.runtime.wasm.kernel import Kernel

LIMITS = {"temperature": 10, "top_k": 8, "length": 255, "tries": 255, "width": 255, "seed": (1 << 32) - 1}
"""The most that the kernel takes for each field of `Sampling`."""
_MOST_LINES_AHEAD = 64


def write_lines(
    kernel: Kernel, prompt: bytes, about: bytes, sampling: Sampling, name_of: Callable[[str], str]
) -> Iterator[Generation]:
    """The kernel holds the stream of random numbers, so each call needs one of its own."""
    _check(sampling)
    settings = (sampling.seed, round(100 * sampling.temperature), sampling.top_k, sampling.length)
    if not kernel.ask("begin_lines", *settings, sampling.tries or 0, sampling.width, about):
        raise sampling.lacks_word()
    ahead = 1
    while True:
        for written, stop, period, is_off_topic, _ in kernel.ask_all("line", [(prompt, False)] * ahead):
            if stop == "no sentence":
                raise sampling.no_sentence_fits()
            text = "".join([text for text, *_ in written]).removeprefix(" ")
            words = tuple([name_of(word[1]) for word in written if len(word) > 1])
            yield Generation(text, words, stop == "end", words[len(words) - period :], bool(is_off_topic))
        ahead = min(2 * ahead, _MOST_LINES_AHEAD)


def _check(sampling: Sampling) -> None:
    for name, most in LIMITS.items():
        if not 0 <= (value := getattr(sampling, name) or 0) <= most:
            raise FlashgramError(f"A board takes --{name.replace('_', '-')} up to {most}, not {value}.")
