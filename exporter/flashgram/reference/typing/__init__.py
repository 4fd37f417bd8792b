"""The twins of firmware/src/typing."""
