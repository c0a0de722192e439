"""Results as files to keep.

`answer`, `comparison`, `issues`, `redline` and `report` each export one kind of result. `excel`,
`word`, `pdf` and `markdown` hold the formats. Their libraries are slow to load: import them late.
"""
