"""How a line is asked for, and what comes back."""

from dataclasses import dataclass

from flashgram.errors import FlashgramError


@dataclass(frozen=True)
class Sampling:
    seed: int = 1
    temperature: float = 1.0
    """0 is greedy."""
    top_k: int = 0
    """Choose among this many of the likeliest words; 0 is no limit."""
    length: int = 60
    """The most tokens in a continuation."""
    tries: int | None = None
    """1 is plain sampling, word by word; more look for a whole sentence. None is as the model's console does."""
    width: int = 0
    """A whole sentence of at most so many characters, with the prompt; 0 is no limit."""
    about: str = ""
    """A word that the line must hold."""

    def no_sentence_fits(self) -> FlashgramError:
        wishes = [f"--width {self.width}"] * bool(self.width) + [f"--about {self.about}"] * bool(self.about)
        return FlashgramError(f"found no whole sentence for {' '.join(wishes)}. Allow more width, or more --tries.")

    def lacks_word(self) -> FlashgramError:
        return FlashgramError(
            f"the model lacks the word '{self.about}'. Give --about one word that it has, or export with --keep."
        )


@dataclass(frozen=True)
class Generation:
    continuation: str
    words: tuple[str, ...]
    ended: bool
    """False where the length limit or a cycle cut the line."""
    cycle: tuple[str, ...] = ()
    """The words that greedy decoding would repeat for ever."""
    off_topic: bool = False
    """The model knows no topic of the question. One for writing then writes about any, and one for answers nothing."""
    topic: str = ""
    """The topic with which the continuation of a model for answers begins, if it begins with one."""
