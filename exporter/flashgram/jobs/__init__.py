"""Whole jobs, from sources to files: `flashgram.export()` and `flashgram.train()`, and what they remember."""
