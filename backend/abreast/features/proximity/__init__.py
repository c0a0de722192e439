"""What is close to what: graphs over documents or short items, given a goal."""
