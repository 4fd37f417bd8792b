"""Messages: short texts, packed for a radio."""
