"""Backing up a library, restoring it, and rebuilding its vectors."""
