"""Fitting the reader's weights. docs/development.md says how to run it."""
