"""Keep what a command writes apart from what it reads."""

from pathlib import Path

from flashgram import FlashgramError


def check_outside_sources(output: Path, sources: list[str]) -> None:
    from flashgram.sources.walk import vault_around

    places = [place for place in (output.resolve(), *output.resolve().parents) if place.exists()]
    for source in filter(Path.exists, map(Path, sources)):
        vault = vault_around(source.resolve())
        if any(place.samefile(source) for place in places):
            what = f"inside {source}, which is read" if source.is_dir() else "also a source"
        elif vault and any(place.samefile(vault) for place in places):
            what = f"inside the vault {vault}"
        else:
            continue
        raise FlashgramError(f"{output} is {what}. Give -o a place outside the sources.")
