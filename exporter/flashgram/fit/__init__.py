"""From counts to tables that fill a byte budget."""
