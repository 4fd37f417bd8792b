"""A text as tokens: words, capitals, documents and held-out parts."""
