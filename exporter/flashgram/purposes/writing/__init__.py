"""Writing: whole sentences in the manner of a text."""
