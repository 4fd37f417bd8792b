"""Licences travel with an export: that of the kernel, and those of data in the model that others own."""

from collections.abc import Sequence
from importlib.metadata import distributions

from flashgram.loading import CREDITS_FILE


def kernel_notice() -> str:
    """The MIT licence asks that this text goes with every copy of the kernel."""
    # In a clone, pip leaves a second record of the package, which lacks the licence.
    licence = next(filter(None, (found.read_text("licenses/LICENSE") for found in distributions(name="flashgram"))))
    return f"This licence covers flashgram's own code, and not the model or the text that it was made of.\n\n{licence}"


def credits_file(credits: Sequence[str]) -> dict[str, bytes]:
    return {CREDITS_FILE: "".join(f"{credit}\n" for credit in credits).encode()} if credits else {}
