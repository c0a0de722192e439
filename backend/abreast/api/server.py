"""The routes and the web app, put together."""

from importlib.metadata import version

from fastapi import FastAPI
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles
from starlette.types import ASGIApp

from abreast.api import chats, comparisons, documents, memories, repetition, reviews
from abreast.api.errors import Error, handle_errors
from abreast.api.guard import Guard
from abreast.app import App
from abreast.library.bundled import bundled_folder


def create_api(app: App) -> ASGIApp:
    api = FastAPI(
        title="Abreast",
        version=version("abreast"),
        # Both of these pages load their scripts from a CDN.
        docs_url=None,
        redoc_url=None,
        responses={"4XX": {"model": Error}, "5XX": {"model": Error}},
    )
    api.state.app = app
    handle_errors(api)
    for routes in (documents, chats, comparisons, repetition, reviews, memories):
        api.include_router(routes.router)

    web_app = bundled_folder("frontend-static")
    api.mount("/static", StaticFiles(directory=web_app))

    @api.get("/", include_in_schema=False)
    async def index() -> FileResponse:
        return FileResponse(web_app / "index.html")

    @api.get("/health")
    async def health() -> dict[str, str]:
        return {"status": "ok"}

    return Guard(api, app.settings)
