"""`flashgram.export()`: the whole way from notes to a project for a board. docs/internals/tour.md walks through it."""

from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any

from flashgram.api import Name, OnRead
from flashgram.boards import Board
from flashgram.disk.caching import caching
from flashgram.exporting.folder import Folder
from flashgram.exporting.reading import read_sources
from flashgram.exporting.settings import Settings, given_options
from flashgram.image.layout import PurposeName
from flashgram.purposes import PURPOSES
from flashgram.purposes.purpose import Summary
from flashgram.render.manifest import VOCABULARY_FILE
from flashgram.render.project import write_project
from flashgram.render.sources import explained_rows
from flashgram.reporting import Progress, silent
from flashgram.runtime.model import ImageModel
from flashgram.text.sources.options import GivenSources, as_sources


@dataclass(frozen=True)
class Exported:
    directory: Path
    archive: Path | None
    """A library's zip file."""
    model: ImageModel
    summary: Summary | None
    """None where a model was exported as it is, since nothing was fitted."""
    description: list[str]
    """The summary, as lines for the user."""
    board: Board
    budget: int
    settings: Settings
    """The options given now, and those saved by the last export."""
    listings: list[Path]
    """The files that show what the model holds."""
    notes: list[str]
    """Which options were reused, whose data was used, and which edited files were kept."""
    warnings: list[str]
    """The warnings about the text are not among these: `on_read` gets them."""


@caching()  # afterwards, even on an error, drop the cached text that this export did not read
def export(
    sources: GivenSources,
    output: Name,
    *,
    forget: bool = False,
    progress: Progress = silent,
    on_read: OnRead | None = None,
    **options: Any,
) -> Exported:
    """Fit a model to a board and write it into `output`, as `flashgram export` does.

    The `options` are the command's: `--top-k 8` is `top_k=8`, and `--for typing` is `purpose="typing"`. With no
    sources, the last export into `output` is repeated. A source may also be text itself, as a string or a list of
    lines. A `model.bin` is copied unchanged. So is a built-in ("ready:") model, unless you ask for a new one made
    from it, by adding a text, the option `keep`, another purpose or a smaller budget.
    """
    texts = as_sources(sources)
    # The folder remembers the options of its last export, and joins them with those given now.
    folder = Folder(Path(output), given_options(texts, **options), forget)
    method = PURPOSES[folder.settings.purpose]

    if folder.copied:  # the source is a model already, so only the last stage is left
        model, contents, summary, description = folder.copied, None, None, []
    else:
        # 1. Read the text: find the notes, leave out what is private, and split the rest into words.
        source, sizes = read_sources(folder, texts, progress, on_read)

        # 2. Fit: count the n-grams, prune them to the board's bytes, and quantize their probabilities.
        fitted = method.fit(source, sizes, progress)

        # 3. Take the image: the tables and spellings as the one string of bytes that a board reads.
        # Step 2 has already packed it with `image.writer.pack`, to see whether it fits the budget.
        model, contents, summary, description = fitted.model, fitted.contents, fitted.summary, fitted.description

    # 4. Write the image as a C header, beside the C code that reads it. A plain model's header explains each table.
    rows = explained_rows(model.image, contents) if model.purpose is PurposeName.PLAIN else ()
    vocabulary, listings = sorted(chain(*model.classes), key=str.casefold), method.listings(model)
    library = folder.settings.name if folder.settings.library else None
    with folder.replacing_model(model) as origin:
        written = write_project(
            model.image, vocabulary, folder.board, folder.directory, library, origin, folder.credits, listings, rows
        )

    model.file = folder.directory  # `flashgram.page` and `flashgram.module` read CREDITS.txt there
    return Exported(
        directory=folder.directory,
        archive=written.archive,
        model=model,
        summary=summary,
        description=description,
        board=folder.board,
        budget=folder.budget,
        settings=folder.settings,
        listings=[folder.directory / name for name in (VOCABULARY_FILE, *listings)],
        notes=folder.notes + folder.credits + written.notes,
        warnings=folder.warnings + written.warnings,
    )
