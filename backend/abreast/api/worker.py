"""All that a worker answers: /health and /metrics."""

from fastapi import FastAPI
from starlette.types import ASGIApp

from abreast.api import monitoring
from abreast.api.errors import handle_errors
from abreast.api.guard import Guard
from abreast.api.login import Authentication, Login
from abreast.app import App


def create_worker_api(app: App) -> ASGIApp:
    api = FastAPI(openapi_url=None)
    api.state.app = app
    handle_errors(api)
    api.include_router(monitoring.router)
    return Guard(Authentication(api, Login(app.accounts, app.settings)), app.settings)
