"""One rule for rows: what recurs in one form is no prose, and is taken off wherever it stands.

That may be a row's head, such as a time, a number or a speaker, or a whole row, such as a date or a log's entry.
"""
