"""Chats: their history, and the way from a question to its answer."""
