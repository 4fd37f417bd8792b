"""Keep what a command writes apart from what it reads."""

from pathlib import Path

from flashgram import FlashgramError


def check_outside_sources(output: Path, sources: list[str]) -> None:
    places = [place for place in (output.resolve(), *output.resolve().parents) if place.exists()]
    for source in map(Path, sources):
        if source.exists() and any(place.samefile(source) for place in places):
            what = f"inside {source}, which is read" if source.is_dir() else "also a source"
            raise FlashgramError(f"{output} is {what}. Give -o a place outside the sources.")
