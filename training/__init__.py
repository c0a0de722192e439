"""Fitting the reader's weights. docs/accuracy.md says how to run it."""
