"""Signing a browser in and out."""

from datetime import timedelta
from typing import Annotated

from anyio import to_thread
from fastapi import APIRouter, Depends, Request, Response
from pydantic import BaseModel, Field, SecretStr

from abreast.interfaces.api.login import COOKIE, Login, identity_of
from abreast.interfaces.api.parameters import TheApp

_GRACE = timedelta(days=30)
"""The cookie outlives its session, so that a page left open is told that it has ended."""

router = APIRouter(prefix="/v1/session", tags=["session"])


async def _login(request: Request) -> Login:
    login: Login = request.app.state.login
    return login


TheLogin = Annotated[Login, Depends(_login)]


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


@router.get("")
async def get_session(
    app: TheApp, login: TheLogin, request: Request, response: Response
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


@router.post("", status_code=204)
async def sign_in(
    app: TheApp, login: TheLogin, request: Request, response: Response, body: SignIn
) -> None:
    """Trades a key for a cookie, which lasts until it expires or the key is revoked."""
    caller = await login.by_key(body.key.get_secret_value().strip())
    lifetime = timedelta(hours=app.settings.session_hours)
    if earlier := request.cookies.get(COOKIE):
        await to_thread.run_sync(app.accounts.sign_out, earlier)
    token = await to_thread.run_sync(app.accounts.sign_in, caller, lifetime)
    _set_cookie(request, response, token, lifetime + _GRACE)


@router.delete("", status_code=204)
def sign_out(app: TheApp, request: Request, response: Response) -> None:
    """Ends this browser's session. The key stays valid."""
    if token := request.cookies.get(COOKIE):
        app.accounts.sign_out(token)
    _set_cookie(request, response, "", timedelta())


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
