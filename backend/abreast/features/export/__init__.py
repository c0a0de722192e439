"""Comparisons and answers as files to keep: spreadsheets, memos and data."""
