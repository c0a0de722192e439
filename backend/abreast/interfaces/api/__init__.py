"""The HTTP routes. They validate, call the app and serialise; they hold no logic."""
