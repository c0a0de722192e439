"""What changed between two versions of a document, found without a model."""
