"""The HTTP API. `server.py` puts the routes, the middleware and the web app together."""
