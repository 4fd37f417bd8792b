"""Where a model holds data that others own, its licence travels with the export."""

from collections.abc import Sequence

from flashgram.loading import CREDITS_FILE


def credits_file(credits: Sequence[str]) -> dict[str, bytes]:
    return {CREDITS_FILE: "".join(f"{credit}\n" for credit in credits).encode()} if credits else {}
