"""Finding passages: keywords, vectors, fusion and reranking."""
