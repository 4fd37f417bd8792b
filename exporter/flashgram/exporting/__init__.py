"""`flashgram.export()`: from sources to a project, a library or a page, and what an export remembers."""
