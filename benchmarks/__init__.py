"""Measurements of speed and memory. Run one from the repository's root:

    python -m benchmarks.redline

`contracts`, `samples`, `serving`, `generated_library` and `timing` are what they share.
"""
