"""Answers: for each topic of the notes, the sentence that best says what it is."""
