"""Planning a question to a grid, or one with several conditions, as a `Query`.

`parser.py` is the way in. `tags.py` labels the words by what `lexicon.py` knows of the table, and
`criteria.py` turns them into conditions on a row.
"""
