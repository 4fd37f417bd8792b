"""A model image that is loaded on the PC."""
