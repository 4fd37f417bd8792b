"""From files to lines of words: `sources` reads them, `privacy` leaves text out, and `corpus` holds what remains."""
