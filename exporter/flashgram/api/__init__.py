"""What `export`, `train`, `study`, `page` and `module` have in common: their arguments, and the files they write."""
