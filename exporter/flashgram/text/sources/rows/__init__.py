"""One rule for rows: what recurs in one form is no prose, and is taken off wherever it stands.

That may be the start of a row, called its head: a time, a number or a speaker. Or it may be a whole row, such as a date
or a log's entry. `sieve.py` applies the rule.
"""
