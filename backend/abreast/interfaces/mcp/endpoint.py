"""Streamable HTTP. Each request gets an MCP server of its own, whose tools call this process's
routes as the request's account. Nothing outlasts it, so any server can take the next one."""

from functools import partial
from typing import TYPE_CHECKING, Any

import httpx
from anyio import from_thread, to_thread
from fastapi import APIRouter, Response
from starlette.exceptions import HTTPException
from starlette.types import Receive, Scope, Send

from abreast.interfaces.api.limits import AccountLimits, current_request
from abreast.interfaces.client.client import Client
from abreast.interfaces.client.connection import Connection, content_of
from abreast.interfaces.client.library import FolderClient

if TYPE_CHECKING:
    from mcp.server.streamable_http_manager import StreamableHTTPSessionManager

router = APIRouter()


@router.post("/mcp", include_in_schema=False)
async def mcp() -> Response:
    return _Exchange()


class _Exchange(Response):
    """The library reads the request and writes the answer itself."""

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        limits, client = current_request.get().limits, _InnerClient(scope)
        # Not `wait_in_thread`, whose watch for a disconnect would take the unread body.
        manager = await to_thread.run_sync(_manager, client, limits, limiter=limits.wait_threads)
        try:
            async with manager.run():
                await manager.handle_request(scope, receive, send)
        except* HTTPException as refused:  # The guard's, for a body that grew too large.
            raise refused.exceptions[0] from None


def _manager(client: Client, limits: AccountLimits) -> "StreamableHTTPSessionManager":
    """The library takes a second to import, and most servers never need it."""
    from mcp.server.transport_security import TransportSecuritySettings

    from abreast.interfaces.mcp.tools import create_server

    # A tool waits for routes, so it must not take one of the threads that they run in.
    server = create_server(client, idle_seconds=None, threads=limits.wait_threads)
    server.streamable_http_app(
        stateless_http=True,
        json_response=True,
        json_cancel_on_disconnect=True,
        max_request_body_size=limits.settings.max_request_mb * 2**20,
        # The guard has checked the host and the origin, and knows the proxy's name.
        transport_security=TransportSecuritySettings(enable_dns_rebinding_protection=False),
    )
    return server.session_manager


class _InnerClient(Client):
    """It reads no settings: a key or a URL in those is not the caller's."""

    def __init__(self, outer: Scope) -> None:
        self._connection = _InnerConnection(outer)
        self.folders = FolderClient(self._connection)


class _InnerConnection(Connection):
    is_connected = True

    def __init__(self, outer: Scope) -> None:
        async def as_caller(scope: Scope, receive: Receive, send: Send) -> None:
            await outer["app"]({**scope, "state": dict(outer["state"])}, receive, send)

        self._routes = httpx.AsyncClient(
            transport=httpx.ASGITransport(as_caller), base_url="http://localhost", trust_env=False
        )

    def request(self, method: str, path: str, *, repeatable: bool = True, **parts: Any) -> bytes:
        return content_of(from_thread.run(partial(self._routes.request, method, path, **parts)))
