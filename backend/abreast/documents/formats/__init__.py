"""Files that are not PDFs: read into blocks, then typeset into a PDF."""
