"""The twin of firmware/src/console."""
