"""A model that waits to be written, however it came about."""

from dataclasses import dataclass, field

from flashgram.exporting.settings import Settings
from flashgram.fit.sources import Basis
from flashgram.measures.learned import Hashes
from flashgram.purposes.summary import Summary
from flashgram.runtime.model import ImageModel


@dataclass(frozen=True)
class Made:
    model: ImageModel
    settings: Settings
    """To remember, with the earlier filters and the new ones."""
    budget: int
    credits: list[str] = field(default_factory=list)
    """For data that others own, with its licence."""
    basis: Basis | None = None
    summary: Summary | None = None
    lines: Hashes | None = None
    """Those that it learned from."""
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
