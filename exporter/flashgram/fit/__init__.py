"""Fit word tables to a budget of bytes, whatever they are for. docs/method.md has the formulas.

In the order in which data flows:

    sources, mixed_source a text, a model or word lists become trigram counts (counts, lexicon, material)
    vocabulary            which words are worth their spelling
    classes               the chosen words' classes
    stack                 all levels of tables, fitted together to the bytes that are left (pruning, bands)
    single_fit            the last three steps, for one plan of sizes, and the image that they give
    tuning                the search for the best plan (hill_climbing)
    fitting               all of it in one call
"""
