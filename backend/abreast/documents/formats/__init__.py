"""Every format that can be read. All but PDFs and pictures become blocks, and are then typeset."""
