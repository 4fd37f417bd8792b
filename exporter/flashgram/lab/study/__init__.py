"""What a corpus and its models look like, as a report. Most modules work out the figures of one section."""

from typing import Any


class Figures(dict[str, Any]):
    """One object of the study's JSON. Its keys are attributes too, as in `figures.corpus.lines`."""

    def __getattr__(self, name: str) -> Any:
        if name not in self:
            raise AttributeError(name)
        return self[name]
