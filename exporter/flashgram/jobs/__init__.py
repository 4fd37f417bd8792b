"""What the jobs that write files have in common: their arguments, and checks on where they write."""
