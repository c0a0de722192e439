"""What users have said about themselves, kept across chats."""
