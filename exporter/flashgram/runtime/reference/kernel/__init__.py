"""The twins of firmware/src/kernel."""
