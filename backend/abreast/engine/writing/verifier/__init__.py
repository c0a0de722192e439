"""Holds what a language model wrote against its sources. `verify.verify` is the way in."""
