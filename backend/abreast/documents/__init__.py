"""From files to passages and table rows that keep their place on the page."""
