"""How a line is asked for, and what comes back."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Sampling:
    seed: int = 1
    temperature: float = 1.0
    """0 is greedy."""
    top_k: int = 0
    """Choose among this many of the likeliest words; 0 is no limit."""
    length: int = 60
    """The most tokens in a continuation."""


@dataclass(frozen=True)
class Generation:
    continuation: str
    words: tuple[str, ...]
    ended: bool
    """False where the length limit or a cycle cut the line."""
    cycle: tuple[str, ...] = ()
    """The words that greedy decoding would repeat for ever."""
