"""From a question and documents to typed, cited answers."""
