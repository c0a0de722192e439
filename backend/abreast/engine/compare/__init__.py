"""From documents and aspects to rows of cited cells and computed differences."""
