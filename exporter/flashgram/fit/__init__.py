"""Fit word and class tables to a budget of bytes. docs/internals/method.md has the formulas.

In the order in which data flows:

    sources      a text, a trained model, word lists or a ready-made model become trigram `counts`
    material     those counts with their words, and which of the words may be stored
    vocabulary   the words that are worth their spelling
    classes      a class for each of those words
    pruning      the tables, pruned to the top k and quantized, in the bytes that are left

`fitting` takes the last three steps for one plan of sizes (see `options`). For typing and messages it searches for the
best plan, and purposes/writing makes its own. `plain` is the textbook model, which needs only the material.
"""
