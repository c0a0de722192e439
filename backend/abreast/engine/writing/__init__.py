"""The paragraphs that follow a table, by the composer or by a language model."""
