"""What a key looks like. Clients need this too, so it imports no SQL."""

KEY_PREFIX = "abk_"
"""Tells a key from the dummy that an OpenAI client sends, and lets scanners find a leaked one."""
