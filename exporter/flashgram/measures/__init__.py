"""How good a model is: perplexity, keystrokes and copying."""
