"""The commands. Each imports its heavy parts when it runs, so that the others start quickly."""
