"""The review of what the repetition filter flagged or skipped, and its statistics."""
