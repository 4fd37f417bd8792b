"""A simulated board, and exact cycle counts from it."""
