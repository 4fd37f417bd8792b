"""Full n-gram models on the PC."""
