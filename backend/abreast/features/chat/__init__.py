"""Chats: the way of a question (responder.py), its history and memory, and saving the answer."""
