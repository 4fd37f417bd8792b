"""How flashgram writes files, and what it keeps on this computer."""
