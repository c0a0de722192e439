"""The language model, which is optional: what it is asked, and how it is reached."""
