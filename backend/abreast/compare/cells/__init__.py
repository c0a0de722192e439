"""Reading one cell: what one document says about one aspect."""
