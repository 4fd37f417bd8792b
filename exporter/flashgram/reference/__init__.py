"""The Python mirror of the C kernel and console, file by file."""
