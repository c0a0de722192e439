"""The routes, by subject. They validate, call the app and serialise; they hold no logic."""
