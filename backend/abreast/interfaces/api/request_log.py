"""Gives each request an id, a line in the log and its share of the metrics."""

import logging
import re
import time
from http import HTTPMethod
from uuid import uuid4

from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from abreast.platform.logs import request_id
from abreast.platform.metrics import REQUEST_SECONDS

_HEADER = "X-Request-ID"
_SOUND_ID = re.compile(r"[\w.-]{8,64}", re.ASCII)
_ROUTINE = ("/health", "/metrics", "/static")

log = logging.getLogger(__name__)


class RequestLog:
    """It names the route and never the address, whose query may hold a user's words."""

    def __init__(self, api: ASGIApp) -> None:
        self._api = api

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._api(scope, receive, send)
            return
        given = Headers(scope=scope).get(_HEADER, "")
        id = given if _SOUND_ID.fullmatch(given) else uuid4().hex
        # Never reset: each request is a task of its own, in which the server logs its failure too.
        request_id.set(id)
        started, status = time.perf_counter(), 0

        async def send_with_id(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                MutableHeaders(scope=message)[_HEADER] = id
            await send(message)

        try:
            await self._api(scope, receive, send_with_id)
        finally:
            _record(scope, status, time.perf_counter() - started)


def _record(scope: Scope, status: int, seconds: float) -> None:
    # Labels come from short lists, or a client could fill the memory with new ones.
    method = scope["method"] if scope["method"] in HTTPMethod.__members__ else "other"
    route = getattr(scope.get("route"), "path", "other")
    REQUEST_SECONDS.labels(method, route, status).observe(seconds)
    fields = {"method": method, "route": route, "status": status, "seconds": round(seconds, 3)}
    fields["account"] = scope.get("state", {}).get("owner")
    is_routine = status < 400 and scope["path"].startswith(_ROUTINE)
    log.log(logging.DEBUG if is_routine else logging.INFO, "Request", extra={"fields": fields})
