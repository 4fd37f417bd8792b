"""The twins of firmware/src/writing."""
