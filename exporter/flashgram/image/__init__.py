"""The byte format of a model in flash: its writer, and the reference kernel that reads it."""
