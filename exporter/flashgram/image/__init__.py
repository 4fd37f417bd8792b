"""The byte format of a model on a board."""
