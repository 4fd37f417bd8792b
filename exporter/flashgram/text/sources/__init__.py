"""Which files are read, and one reader for each kind of file."""
