"""Many documents by many aspects, read by a durable job and corrected by hand."""
