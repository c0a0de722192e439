"""What every request passes first: who may ask, how much they may send, and safe headers."""

from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from abreast.interfaces.api.errors import error_response
from abreast.platform.settings import Settings, is_loopback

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


class Guard:
    """Wraps the whole API, because FastAPI reads a body before any dependency runs."""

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
