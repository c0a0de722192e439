"""Amounts, percentages, counts, dates and durations, read and written by pure functions."""
