"""The overlap judge and the repetition filter."""
