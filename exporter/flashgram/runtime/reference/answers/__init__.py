"""The twins of firmware/src/answers."""
