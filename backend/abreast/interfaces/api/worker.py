"""All that a worker answers: /health and /metrics."""

from fastapi import FastAPI
from starlette.types import ASGIApp

from abreast.app import App
from abreast.interfaces.api import monitoring
from abreast.interfaces.api.errors import handle_errors
from abreast.interfaces.api.guard import Guard
from abreast.interfaces.api.login import Authentication, Login


def create_worker_api(app: App) -> ASGIApp:
    api = FastAPI(openapi_url=None)
    api.state.app = app
    handle_errors(api)
    api.include_router(monitoring.router)
    return Guard(Authentication(api, Login(app.accounts, app.settings)), app.settings)
