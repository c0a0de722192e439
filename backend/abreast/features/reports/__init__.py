"""Long, cited reports on a set of documents."""
