import pytest


@pytest.fixture(autouse=True)
def short_summaries(monkeypatch):
    """Writing the summary's lines is most of a tiny export's work."""
    monkeypatch.setattr("flashgram.purposes.writing._LINES_MEASURED", 1)
