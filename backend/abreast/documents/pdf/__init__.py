"""From a PDF to passages, in a sandbox's child. `reader.py` holds the steps in order.

A page is first read into words: from its text layer, without hidden text, or by OCR. Then
`structure.py` makes lines, paragraphs and tables of those, and `chunking.py` passages.
"""
