"""The laboratory: full n-gram models on the PC, and the study of a text."""
