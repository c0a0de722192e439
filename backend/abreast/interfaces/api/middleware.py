"""What a request passes before its route, outermost first.

Each wraps the whole API, because FastAPI reads a body before any dependency runs.
"""

import logging
import re
import time
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from http import HTTPMethod
from ipaddress import ip_address
from urllib.parse import urlsplit
from uuid import uuid4

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from abreast.errors import BusyError, UnauthorizedError, UnavailableError
from abreast.interfaces.api.errors import error_response, refusal
from abreast.interfaces.api.limits import AccountLimits, OpenRequest, current_request
from abreast.interfaces.api.login import METRICS_PATH, PUBLIC_PATHS, Login
from abreast.platform.logs import request_id
from abreast.platform.metrics import REQUEST_SECONDS
from abreast.platform.settings import Settings, is_loopback
from abreast.platform.storage.constants import LOCAL_OWNER
from abreast.platform.work import working

_ID_HEADER = "X-Request-ID"
_VALID_ID = re.compile(r"[\w.-]{8,64}", re.ASCII)
_ROUTINE_PATHS = ("/health", "/metrics", "/static")

_FORM_BYTES = 64 * 1024
"""What a multipart form may add around its file."""

_SAFE_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data: blob:; "
        "font-src 'self'; connect-src 'self'; form-action 'self'; base-uri 'none'; "
        "frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-cache",
}

_EXEMPT_PATHS = ("/", "/docs", "/health", "/metrics")

log = logging.getLogger(__name__)


class RequestLog:
    """Gives each request an id, a line in the log and its share of the metrics.

    It names the route and never the address, whose query may hold a user's words.
    """

    def __init__(self, api: ASGIApp) -> None:
        self._api = api

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._api(scope, receive, send)
            return
        given = Headers(scope=scope).get(_ID_HEADER, "")
        id = given if _VALID_ID.fullmatch(given) else uuid4().hex
        # Never reset: each request is a task of its own, in which the server logs its failure too.
        request_id.set(id)
        started, status = time.perf_counter(), 0

        async def send_with_id(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                MutableHeaders(scope=message)[_ID_HEADER] = id
            await send(message)

        try:
            await self._api(scope, receive, send_with_id)
        finally:
            _record(scope, status, time.perf_counter() - started)


class Guard:
    """Checks the host, the origin and the size of the body, and adds safe headers."""

    def __init__(self, api: ASGIApp, settings: Settings) -> None:
        self._api = api
        self._settings = settings
        self._named_hosts = {host.lower() for host in settings.allowed_hosts}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._api(scope, receive, send)
            return

        # So that the page also works with no proxy, or with one that leaves the path whole.
        if (root := self._settings.root_path) and scope["path"].startswith(f"{root}/"):
            scope["path"] = scope["path"].removeprefix(root)

        async def send_safely(message: Message) -> None:
            if message["type"] == "http.response.start":
                sent = MutableHeaders(scope=message)
                for name, value in _SAFE_HEADERS.items():
                    sent.setdefault(name, value)
                # The router's redirect of a trailing slash knows no proxy's path or scheme.
                if root and (to := sent.get("location")):
                    own = urlsplit(to)._replace(scheme="", netloc="").geturl()
                    sent["location"] = root + own
            await send(message)

        headers = Headers(scope=scope)
        host, origin = headers.get("host", ""), headers.get("origin")
        respond = self._api
        if not self._is_own_host(host):
            detail = "The server does not answer to this host name. See ABREAST_ALLOWED_HOSTS."
            respond = error_response(403, detail, "bad_host")
        elif origin is not None and not self._is_own_origin(origin, host):
            detail = "Other websites may not use this server. Open its own page instead."
            respond = error_response(403, detail, "bad_origin")
        await respond(scope, self._limited(scope, receive), send_safely)

    def _is_own_host(self, host: str) -> bool:
        """Any website can point its name at this machine, so a name must be known."""
        name, bound = _host_name(f"//{host}"), self._settings.host.lower()
        if is_loopback(name) or name in self._named_hosts or name == bound:
            return True
        return _is_address(name) and not is_loopback(bound)

    def _is_own_origin(self, origin: str, host: str) -> bool:
        """The port counts. A named host is trusted as it is, for a proxy may rewrite `Host`."""
        if origin.lower() in (f"http://{host}".lower(), f"https://{host}".lower()):
            return True
        return _host_name(origin) in self._named_hosts

    def _limited(self, scope: Scope, receive: Receive) -> Receive:
        if scope["path"] in ("/v1/documents", "/v1/archives"):
            megabytes = self._settings.max_upload_mb
            limit = megabytes * 2**20 + _FORM_BYTES
            detail = (
                f"The file is larger than {megabytes} MB. Split it, or raise ABREAST_MAX_UPLOAD_MB."
            )
        else:
            megabytes = self._settings.max_request_mb
            limit = megabytes * 2**20
            detail = (
                f"The request is larger than {megabytes} MB. "
                "Send less at a time, or raise ABREAST_MAX_REQUEST_MB."
            )
        declared = int(Headers(scope=scope).get("content-length", 0))
        received = 0

        async def receive_within_limit() -> Message:
            nonlocal received
            if declared <= limit:
                message = await receive()
                received += len(message.get("body", b""))
                if received <= limit:
                    return message
            raise HTTPException(413, detail)

        return receive_within_limit


class Authentication:
    """Sets `owner` in the request's state, before any body is read. It is None on public paths."""

    def __init__(self, api: ASGIApp, login: Login) -> None:
        self._api = api
        self._login = login

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._api(scope, receive, send)
            return
        request, path, respond = HTTPConnection(scope), scope["path"], self._api
        request.state.owner, request.state.is_admin, caller = None, False, None
        try:
            if path == METRICS_PATH:
                await self._login.check_scraper(request)
            elif path not in PUBLIC_PATHS and not path.startswith("/static/"):
                caller = await self._login.caller(request)
                request.state.owner = caller.owner if caller else LOCAL_OWNER
                request.state.is_admin = self._login.is_admin(caller)
                send = _never_stored(send) if caller else send
                request.state.wait_for_revocation = partial(
                    self._login.wait_for_revocation, request
                )
        except (UnauthorizedError, UnavailableError) as error:
            respond = refusal(path, error)
        try:
            with working(owner=request.state.owner):
                await respond(scope, receive, send)
        finally:
            if caller and scope["method"] != "GET":
                await self._login.erase_late_writes(caller)


class RateLimit:
    """Goes inside authentication, which names the owner. It refuses before a body is read."""

    def __init__(
        self, api: ASGIApp, settings: Settings, clock: Callable[[], float] = time.monotonic
    ) -> None:
        self._api = api
        self._limits: dict[str, AccountLimits] = defaultdict(lambda: AccountLimits(settings, clock))

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._api(scope, receive, send)
            return
        # Public paths have a share of their own, so that strangers use up nobody's.
        state = scope.get("state", {})
        limits = self._limits[state.get("owner") or ""]
        # Never reset: each request is a task of its own.
        current_request.set(OpenRequest(limits, receive, state.get("wait_for_revocation")))
        if scope["path"] in _EXEMPT_PATHS or scope["path"].startswith("/static/"):
            await self._api(scope, receive, send)
            return
        try:
            limits.enter()
        except BusyError as error:
            await refusal(scope["path"], error)(scope, receive, send)
            return
        try:
            await self._api(scope, receive, send)
        finally:
            limits.leave()


def _record(scope: Scope, status: int, seconds: float) -> None:
    # Labels come from short lists, or a client could fill the memory with new ones.
    method = scope["method"] if scope["method"] in HTTPMethod.__members__ else "other"
    route = getattr(scope.get("route"), "path", "other")
    REQUEST_SECONDS.labels(method, route, status).observe(seconds)
    fields = {"method": method, "route": route, "status": status, "seconds": round(seconds, 3)}
    fields["account"] = scope.get("state", {}).get("owner")
    is_routine = status < 400 and scope["path"].startswith(_ROUTINE_PATHS)
    log.log(logging.DEBUG if is_routine else logging.INFO, "Request", extra={"fields": fields})


def _host_name(url: str) -> str:
    try:
        return urlsplit(url).hostname or ""
    except ValueError:
        return ""


def _is_address(host: str) -> bool:
    try:
        ip_address(host)
    except ValueError:
        return False
    return True


def _never_stored(send: Send) -> Send:
    """Or the next person at a browser would find an account's pages in its cache."""

    async def send_uncached(message: Message) -> None:
        if message["type"] == "http.response.start":
            MutableHeaders(scope=message)["Cache-Control"] = "no-store"
        await send(message)

    return send_uncached
