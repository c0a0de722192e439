"""Whose data it is. Every row, file, vector and cache key carries an owner."""

LOCAL_OWNER = "local"
"""The owner of everything that is stored without an account."""
