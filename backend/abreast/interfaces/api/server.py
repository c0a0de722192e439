"""The routes, the middleware and the web app, put together."""

from importlib.metadata import version
from typing import Any

from fastapi import APIRouter, FastAPI
from fastapi.responses import HTMLResponse
from fastapi.staticfiles import StaticFiles
from starlette.types import ASGIApp

from abreast.app import App
from abreast.documents.library.bundled import bundled_folder
from abreast.interfaces.api.errors import ErrorBody, handle_errors
from abreast.interfaces.api.login import COOKIE, METRICS_PATH, PUBLIC_PATHS, Login
from abreast.interfaces.api.middleware import Authentication, Guard, RateLimit, RequestLog
from abreast.interfaces.api.routes import (
    chats,
    comparisons,
    completions,
    documents,
    exports,
    folders,
    graphs,
    grids,
    memories,
    mmu_rag,
    repetition,
    reports,
    system,
)
from abreast.interfaces.api.routes.completions import CompletionChunk

_ROUTERS = (
    documents.router,
    folders.router,
    chats.router,
    comparisons.router,
    exports.router,
    graphs.router,
    grids.router,
    comparisons.redline_router,
    reports.router,
    mmu_rag.router,
    repetition.router,
    memories.router,
    system.language_model_router,
    system.session_router,
    documents.page_router,
    system.monitoring_router,
    completions.router,
)
"""In the order of the OpenAPI page."""

_INTRODUCTION = """
Compare documents side by side, with every value cited on its page.

- Ids are opaque strings. Pages are physical and start at 1. Times are ISO 8601, in UTC.
- A list is `{items, next}`. Pass `next` as `cursor` to get more; it is null at the end.
- An error is `{detail, code}`: `detail` is for people, and `code` is stable.
- A stream is `text/event-stream` with JSON data. The request is validated before the 200.
- A key acts as its account, which sees only its own data. On loopback none is needed by default.
"""

# Not a `model`, which FastAPI would give the media type of the route, even that of a stream.
_ERROR = {"application/json": {"schema": ErrorBody.model_json_schema()}}
_ERROR_RESPONSES: dict[int | str, dict[str, Any]] = {
    "4XX": {"content": _ERROR, "description": "The request was refused, and `detail` says why."},
    "5XX": {"content": _ERROR, "description": "The server, a store or a model failed."},
}

_SECURITY_SCHEMES = {
    "key": {"type": "http", "scheme": "bearer", "description": "From `abreast keys add`."},
    "session": {"type": "apiKey", "in": "cookie", "name": COOKIE, "description": "A browser's."},
    "metrics": {"type": "http", "scheme": "bearer", "description": "`ABREAST_METRICS_TOKEN`."},
}


def create_api(app: App, mcp: APIRouter | None = None) -> ASGIApp:
    """MCP's tools are a client of the other routes, so its own is made in a layer above."""
    root = app.settings.root_path
    api = _DescribedAPI(
        title="Abreast",
        version=version("abreast"),
        description=_INTRODUCTION,
        # Both of these pages load their scripts from a CDN, so /docs is served below instead.
        docs_url=None,
        redoc_url=None,
        responses=_ERROR_RESPONSES,
        servers=[{"url": root}] if root else None,
    )
    api.state.app = app
    api.state.login = login = Login(app.accounts, app.settings)
    handle_errors(api)
    for router in _ROUTERS:
        api.include_router(router)
    if mcp:
        api.include_router(mcp)

    web_app = bundled_folder("frontend-static")
    api.mount("/static", StaticFiles(directory=web_app))

    def page(name: str) -> HTMLResponse:
        """Its scripts work the root out from their own address."""
        return HTMLResponse((web_app / name).read_text("utf-8").replace('="/', f'="{root}/'))

    @api.get("/", include_in_schema=False)
    async def index() -> HTMLResponse:
        return page("index.html")

    @api.get("/docs", include_in_schema=False)
    async def api_page() -> HTMLResponse:
        return page("api.html")

    return RequestLog(Guard(Authentication(RateLimit(api, app.settings), login), app.settings))


class _DescribedAPI(FastAPI):
    """Adds the log-in to the schema. It happens before the routes, so they cannot tell of it."""

    def openapi(self) -> dict[str, Any]:
        schema = super().openapi()
        schema["components"]["securitySchemes"] = _SECURITY_SCHEMES
        # The empty choice is that of a server which requires no log-in.
        schema["security"] = [{"key": []}, {"session": []}, {}]
        schema["paths"][METRICS_PATH]["get"]["security"] = [{"metrics": []}, {}]
        for path in PUBLIC_PATHS:
            for operation in schema["paths"].get(path, {}).values():
                operation["security"] = []
        # FastAPI knows one shape for a response, and a completion may also come as a stream.
        chunk = CompletionChunk.model_json_schema(ref_template="#/components/schemas/{model}")
        schema["components"]["schemas"] |= chunk.pop("$defs") | {chunk["title"]: chunk}
        return schema
