"""Adding, indexing, opening and deleting documents."""
