"""Abreast as a model, for clients of the OpenAI API."""
