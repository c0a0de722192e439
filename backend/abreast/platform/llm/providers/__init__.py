"""One module for each way of reaching a language model.

A module has the name that `llm_provider` takes, and `PROVIDER` in it is its class.
docs/architecture.md says how to add one.
"""
