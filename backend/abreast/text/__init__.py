"""Pure functions on text: tokens, sentences, values and the word diff."""
