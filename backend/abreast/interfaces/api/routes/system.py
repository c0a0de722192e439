"""The server itself: its language model, a browser's sign-in, health and metrics."""

from datetime import timedelta
from typing import Annotated

import anyio
from anyio import CapacityLimiter, to_thread
from fastapi import APIRouter, Depends, FastAPI, Request, Response
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest
from pydantic import BaseModel, Field, SecretStr
from starlette.types import ASGIApp

from abreast.app import App
from abreast.errors import ForbiddenError
from abreast.features.model_setup import CheckResult, ModelInUse
from abreast.interfaces.api.dependencies import AppDep
from abreast.interfaces.api.errors import handle_errors
from abreast.interfaces.api.limits import wait_in_thread
from abreast.interfaces.api.login import COOKIE, Login, identity_of
from abreast.interfaces.api.middleware import Authentication, Guard
from abreast.interfaces.api.responses import binary_responses
from abreast.platform.llm.configuration import ModelServer, ServedModel
from abreast.platform.storage.listing import Listing

_COOKIE_GRACE = timedelta(days=30)
"""The cookie outlives its session, so that a page left open is told that it has ended."""

_QUEUES_SECONDS = 3
"""Then the queues keep their last figures. Prometheus waits ten seconds by default."""

session_router = APIRouter(prefix="/v1/session", tags=["session"])

monitoring_router = APIRouter(tags=["server"])


async def _require_admin(request: Request) -> None:
    if not request.state.is_admin:
        raise ForbiddenError(
            "Only an administrator may set the language model up. Whoever runs this server makes "
            "an account one with `abreast accounts admin NAME`.",
            "admin_required",
        )


language_model_router = APIRouter(
    prefix="/v1/language-model", tags=["language model"], dependencies=[Depends(_require_admin)]
)


async def _login(request: Request) -> Login:
    login: Login = request.app.state.login
    return login


LoginDep = Annotated[Login, Depends(_login)]


class SignIn(BaseModel):
    key: SecretStr = Field(max_length=1_000)


class BrowserSession(BaseModel):
    account: str | None = Field(description="The name of the account that is signed in.")
    login_required: bool
    has_accounts: bool
    is_admin: bool = Field(description="Whether the browser may set the language model up.")
    identity: str = Field(
        description="A request with this in `Abreast-Identity` is refused if made as anyone else."
    )


@language_model_router.get("")
def get_language_model(app: AppDep) -> ModelInUse:
    """The model that all accounts use, and where it was set. Never its key."""
    return app.model_setup.in_use()


@language_model_router.put("")
def save_language_model(app: AppDep, body: ServedModel) -> ModelInUse:
    """Uses this model from now on, in every server and worker. It is not tried first."""
    return app.model_setup.save(body)


@language_model_router.delete("", status_code=204)
def remove_language_model(app: AppDep) -> None:
    """Stops using the saved model, and deletes its key."""
    app.model_setup.remove()


@language_model_router.post("/models")
async def list_language_models(app: AppDep, body: ModelServer) -> Listing[str]:
    """Asks a server for the names of its models. Nothing is saved."""
    return Listing(tuple(await wait_in_thread(app.model_setup.list_models, body)))


@language_model_router.post("/test")
async def try_language_model(app: AppDep, body: ServedModel | None = None) -> Listing[CheckResult]:
    """Puts two fixed questions to a model, or with no body to the one in use. Nothing is saved."""
    return Listing(tuple(await wait_in_thread(app.model_setup.test, body)))


@session_router.get("")
async def get_session(
    app: AppDep, login: LoginDep, request: Request, response: Response
) -> BrowserSession:
    """Who the browser is signed in as, and whether it has to be."""
    caller = await login.by_cookie(request)
    response.headers["Cache-Control"] = "no-store"
    if not caller and COOKIE in request.cookies:
        _set_cookie(request, response, "", timedelta())
    return BrowserSession(
        account=caller.name if caller else None,
        login_required=await login.is_required(),
        has_accounts=await to_thread.run_sync(app.accounts.store.any),
        is_admin=login.is_admin(caller),
        identity=identity_of(caller),
    )


@session_router.post("", status_code=204)
async def sign_in(
    app: AppDep, login: LoginDep, request: Request, response: Response, body: SignIn
) -> None:
    """Trades a key for a cookie, which lasts until it expires or the key is revoked."""
    caller = await login.by_key(body.key.get_secret_value().strip())
    lifetime = timedelta(hours=app.settings.session_hours)
    if earlier := request.cookies.get(COOKIE):
        await to_thread.run_sync(app.accounts.sign_out, earlier)
    token = await to_thread.run_sync(app.accounts.sign_in, caller, lifetime)
    _set_cookie(request, response, token, lifetime + _COOKIE_GRACE)


@session_router.delete("", status_code=204)
def sign_out(app: AppDep, request: Request, response: Response) -> None:
    """Ends this browser's session. The key stays valid."""
    if token := request.cookies.get(COOKIE):
        app.accounts.sign_out(token)
    _set_cookie(request, response, "", timedelta())


@monitoring_router.get("/health")
async def health() -> dict[str, str]:
    """Answers once the server is ready."""
    return {"status": "ok"}


@monitoring_router.get(
    "/metrics", response_class=Response, responses=binary_responses("The metrics.", "text/plain")
)
async def metrics(app: AppDep) -> Response:
    """This process's figures, for Prometheus."""
    with anyio.move_on_after(_QUEUES_SECONDS):
        # A thread of its own, for all the others may be waiting for the database.
        own = CapacityLimiter(1)
        await to_thread.run_sync(app.jobs.measure, abandon_on_cancel=True, limiter=own)
    return Response(generate_latest(), media_type=CONTENT_TYPE_PLAIN_0_0_4)


def create_worker_api(app: App) -> ASGIApp:
    """All that a worker answers. It is here so that a worker does not load the other routes."""
    api = FastAPI(openapi_url=None)
    api.state.app = app
    handle_errors(api)
    api.include_router(monitoring_router)
    return Guard(Authentication(api, Login(app.accounts, app.settings)), app.settings)


def _set_cookie(request: Request, response: Response, token: str, lifetime: timedelta) -> None:
    # Behind a proxy that ends TLS, it is the page's origin that tells.
    origin = request.headers.get("origin", request.scope["scheme"])
    response.set_cookie(
        COOKIE,
        token,
        max_age=int(lifetime.total_seconds()),
        path=request.app.state.app.settings.root_path or "/",
        secure=origin.startswith("https"),
        httponly=True,
        samesite="strict",
    )
