"""What people start, keep and come back to: chats, grids, redlines, reports, maps and memory."""
