"""Who may use a server: accounts, their keys, and signed-in browsers."""
