"""Who is asking. Every path needs an answer to that, unless it is listed as public."""

from contextlib import suppress
from secrets import compare_digest

import anyio
from anyio import to_thread
from starlette.requests import HTTPConnection

from abreast.errors import UnauthorizedError, UnavailableError
from abreast.platform.accounts import Accounts
from abreast.platform.settings import KEY_PREFIX, Settings
from abreast.platform.storage.accounts import Caller

COOKIE = "abreast_session"
IDENTITY_HEADER = "Abreast-Identity"
IDENTITY_PARAMETER = "as_identity"
"""For a link, which cannot send a header."""
PUBLIC_PATHS = ("/", "/health", "/v1/session")
METRICS_PATH = "/metrics"
WRONG_KEY_SECONDS = 1.0
"""A wait, not a lock-out, with which a stranger could shut out everyone behind one proxy."""
RECHECK_SECONDS = 2.0
"""How often an open stream's key or session is looked up again."""


class Login:
    """The rules. Its methods keep SQL off the event loop."""

    def __init__(self, accounts: Accounts, settings: Settings) -> None:
        self._accounts = accounts
        self._settings = settings

    async def is_required(self) -> bool:
        if self._settings.always_requires_login:
            return True
        # A named host on loopback means a proxy, through which anyone may come.
        is_proxied = bool(self._settings.allowed_hosts)
        return is_proxied and await to_thread.run_sync(self._accounts.store.any)

    def is_admin(self, caller: Caller | None) -> bool:
        """Without an account, only the local user is: not one who may have come by a proxy."""
        if caller:
            return caller.is_admin
        return not (self._settings.always_requires_login or self._settings.allowed_hosts)

    async def by_key(self, key: str) -> Caller:
        if caller := await to_thread.run_sync(self._accounts.by_key, key):
            return caller
        await anyio.sleep(WRONG_KEY_SECONDS)
        raise UnauthorizedError(
            "The key is wrong, or has been revoked. Check that all of it was copied, or ask for "
            "a new one.",
            "bad_key",
        )

    async def by_cookie(self, request: HTTPConnection) -> Caller | None:
        token = request.cookies.get(COOKIE)
        return await to_thread.run_sync(self._accounts.by_session, token) if token else None

    async def caller(self, request: HTTPConnection) -> Caller | None:
        """None for one who may go on without an account.

        All tabs share one cookie, so a page also says who it takes itself for, and is held to that.
        """
        caller = await self._identified(request)
        said = request.headers.get(IDENTITY_HEADER) or request.query_params.get(IDENTITY_PARAMETER)
        if said and said != identity_of(caller):
            raise UnauthorizedError(
                "This page was opened under another sign-in than the browser has now. Reload it.",
                "account_changed",
            )
        return caller

    async def _identified(self, request: HTTPConnection) -> Caller | None:
        if (key := _bearer(request)).startswith(KEY_PREFIX):
            return await self.by_key(key)
        if caller := await self.by_cookie(request):
            return caller
        # Even on loopback: the page would otherwise carry on in another library, unnoticed.
        if request.cookies.get(COOKIE):
            raise UnauthorizedError("The session has ended. Sign in again.", "session_ended")
        if await self.is_required():
            raise UnauthorizedError(
                f"This server needs a key, which starts with {KEY_PREFIX}. Sign in on its page, "
                "send `Authorization: Bearer KEY`, or set ABREAST_API_KEY for the command line, "
                "Python and MCP. `abreast keys add NAME` makes one.",
                "login_required",
            )
        return None

    async def wait_for_revocation(self, request: HTTPConnection) -> UnauthorizedError:
        """Waits until the same request would be refused, and gives the reason."""
        while True:
            await anyio.sleep(RECHECK_SECONDS)
            try:
                await self.caller(request)
            except UnauthorizedError as error:
                return error
            except UnavailableError:  # The stream meets a failing database itself.
                continue

    async def erase_late_writes(self, caller: Caller) -> None:
        with suppress(UnavailableError):
            await to_thread.run_sync(self._accounts.store.erase_late_writes, caller.owner)

    async def check_scraper(self, request: HTTPConnection) -> None:
        """The metrics tell of every account's activity, so no account's key opens them."""
        if token := self._settings.metrics_token:
            if compare_digest(_bearer(request).encode(), token.get_secret_value().encode()):
                return
            await anyio.sleep(WRONG_KEY_SECONDS)
        elif not await self.is_required():
            return
        raise UnauthorizedError(
            "The metrics need their own token. Set ABREAST_METRICS_TOKEN on the server, and send "
            "it as `Authorization: Bearer TOKEN`.",
            "metrics_token_required",
        )


def identity_of(caller: Caller | None) -> str:
    """Not the account's name, which a later account with another library may get."""
    return caller.key_id if caller else "nobody"


def _bearer(request: HTTPConnection) -> str:
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else ""
