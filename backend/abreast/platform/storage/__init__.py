"""SQL, stored files and Chroma."""
