"""What a corpus and its models look like, as a report."""
