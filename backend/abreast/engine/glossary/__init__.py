"""Domain vocabulary, kept in data files that users can extend."""
