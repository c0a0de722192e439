"""Whose data it is. Every row, file, vector and cache key carries an owner."""

LOCAL_OWNER = "local"
"""The owner of everything on a server without accounts."""
