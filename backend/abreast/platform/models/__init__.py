"""The small models: embedder, reranker, reader, entailment model and chooser."""

import os

# The hub's client reads this when it is imported, here or in a child process.
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
