"""Talk to a board: ports, chat and verify."""
