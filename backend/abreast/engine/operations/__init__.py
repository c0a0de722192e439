"""What is done with cells beyond reading them.

`cells.py` is the way in: it reads a cell, computes it (`calculation.py`, `figures.py`,
`compute.py`) or answers yes or no (`yes_no.py`). `conditions.py`, `standards.py` and `query.py`
hold cells against what a person asks of them.
"""
