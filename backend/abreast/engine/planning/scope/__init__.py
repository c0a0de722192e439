"""The first step of planning: which documents a message is about, whether it compares them, and on
which aspects. `analyzer.py` is the way in."""
