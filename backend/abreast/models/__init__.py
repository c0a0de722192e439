"""The embedder, reranker, reader, entailment model and language models."""
