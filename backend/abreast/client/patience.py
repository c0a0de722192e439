"""Waiting while the server says that this account has too much going on."""

import time
from typing import Any

import httpx

PATIENCE_SECONDS = 600
"""Twice what one file may take to read, so a full queue that moves at all makes room."""


def patiently(http: httpx.Client, method: str, path: str, **parts: Any) -> httpx.Response:
    """A request that got 429 did nothing, so it is safe to repeat."""
    waited = 0
    while (response := http.request(method, path, **parts)).status_code == 429:
        told = response.headers.get("Retry-After", "")
        seconds = max(int(told), 1) if told.isdecimal() else 1
        if (waited := waited + seconds) > PATIENCE_SECONDS:
            break
        time.sleep(seconds)
    return response
