"""From notes to lines of words."""
