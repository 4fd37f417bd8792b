"""Typing: the next word or letter, for a keyboard on a small device."""
