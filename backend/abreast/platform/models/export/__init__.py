"""Turns original models into prepared ones. It imports PyTorch, so it runs as a child process."""
