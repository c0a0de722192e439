"""The routes and the web app, put together."""

from importlib.metadata import version

from fastapi import APIRouter
from fastapi.responses import HTMLResponse
from fastapi.staticfiles import StaticFiles
from starlette.types import ASGIApp

from abreast.app import App
from abreast.documents.library.bundled import bundled_folder
from abreast.interfaces.api import (
    chats,
    comparisons,
    documents,
    exports,
    folders,
    graphs,
    grids,
    language_model,
    memories,
    mmu_rag,
    monitoring,
    pages,
    redlines,
    repetition,
    reports,
    reviews,
    session,
    teaching,
)
from abreast.interfaces.api.completions import routes as completions
from abreast.interfaces.api.errors import handle_errors
from abreast.interfaces.api.guard import Guard
from abreast.interfaces.api.login import Authentication, Login
from abreast.interfaces.api.rate import RateLimit
from abreast.interfaces.api.reference import ERRORS, INTRODUCTION, DescribedAPI
from abreast.interfaces.api.request_log import RequestLog


def create_api(app: App, mcp: APIRouter | None = None) -> ASGIApp:
    """MCP's tools are a client of the other routes, so its own is made in a layer above."""
    root = app.settings.root_path
    api = DescribedAPI(
        title="Abreast",
        version=version("abreast"),
        description=INTRODUCTION,
        # Both of these pages load their scripts from a CDN, so /docs is served below instead.
        docs_url=None,
        redoc_url=None,
        responses=ERRORS,
        servers=[{"url": root}] if root else None,
    )
    api.state.app = app
    api.state.login = login = Login(app.accounts, app.settings)
    handle_errors(api)
    for routes in (
        documents,
        folders,
        chats,
        comparisons,
        exports,
        graphs,
        grids,
        teaching,
        redlines,
        reports,
        mmu_rag,
        repetition,
        reviews,
        memories,
        language_model,
        session,
        pages,
        monitoring,
    ):
        api.include_router(routes.router)
    api.include_router(completions.router)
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
