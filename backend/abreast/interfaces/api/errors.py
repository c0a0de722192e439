"""Every error leaves as `{detail, code}`. OpenAI's and MCP's clients also get their own shape."""

import errno
from collections.abc import Callable, Coroutine, Mapping
from http import HTTPStatus
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.routing import APIRoute
from pydantic import BaseModel, JsonValue
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from abreast import errors

_STATUSES = {
    errors.InvalidError: 422,
    errors.UnreadableError: 422,
    errors.UnauthorizedError: 401,
    errors.ForbiddenError: 403,
    errors.NotFoundError: 404,
    errors.ConflictError: 409,
    errors.TooLargeError: 413,
    errors.UnavailableError: 503,
}
_CODES = {400: "bad_request", 404: "not_found", 405: "method_not_allowed", 413: "too_large"}
_REMEDIES = {
    404: "There is nothing at this address. /openapi.json lists the routes.",
    405: "This address does not take that method. /openapi.json lists the routes.",
}
_FAULTS_SHOWN = 3
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)

# OpenAI's clients expect 400 for a bad request, and would send one that got a 409 again.
_OPENAI_STATUSES = {409: 400, 422: 400}
_OPENAI_PATHS = ("/v1/models", "/v1/chat/completions")
_JSON_RPC_REFUSED = -32600


class ErrorBody(BaseModel):
    detail: str
    code: str


class OpenAIRoute(APIRoute):
    """Reshapes what the API's own handlers make of an expected error."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def handle_or_explain(request: Request) -> Response:
            try:
                return await handle(request)
            except Exception as error:
                handlers = request.app.exception_handlers
                kind = next(kind for kind in type(error).__mro__ if kind in handlers)
                if kind is Exception:
                    raise
                usual = await handlers[kind](request, error)
            body = ErrorBody.model_validate_json(usual.body)
            status = _OPENAI_STATUSES.get(usual.status_code, usual.status_code)
            return JSONResponse(openai_error(body.detail, body.code, status), status)

        return handle_or_explain


def error_response(
    status: int, detail: str, code: str, headers: Mapping[str, str] | None = None
) -> JSONResponse:
    return JSONResponse(ErrorBody(detail=detail, code=code).model_dump(), status, headers)


def handle_errors(api: FastAPI) -> None:
    api.exception_handler(errors.AbreastError)(_on_own_error)
    api.exception_handler(RequestValidationError)(_on_invalid_request)
    api.exception_handler(HTTPException)(_on_http_error)
    api.exception_handler(ClientDisconnect)(_on_disconnect)
    api.exception_handler(Exception)(_on_crash)


def openai_error(detail: str, code: str, status: int) -> dict[str, JsonValue]:
    """OpenAI's clients look for `error.message`."""
    kind = "invalid_request_error" if status < 500 else "server_error"
    error: JsonValue = {"message": detail, "type": kind, "param": None, "code": code}
    return {"error": error, "detail": detail, "code": code}


def refusal(path: str, error: errors.AbreastError) -> JSONResponse:
    """For a request that is turned away before it reaches its route, in that route's shape."""
    status, headers = _status_and_headers(error)
    detail, code = error.message, error.code
    if status == 401:
        headers["WWW-Authenticate"] = "Bearer"
    if path.startswith(_OPENAI_PATHS):
        return JSONResponse(openai_error(detail, code, status), status, headers)
    if path == "/mcp":  # Its clients show the user nothing but a JSON-RPC error.
        rpc_error = {"code": _JSON_RPC_REFUSED, "message": detail}
        body = {"jsonrpc": "2.0", "id": None, "error": rpc_error, "detail": detail, "code": code}
        return JSONResponse(body, status, headers)
    return error_response(status, detail, code, headers)


async def _on_own_error(request: Request, error: errors.AbreastError) -> JSONResponse:
    status, headers = _status_and_headers(error)
    return error_response(status, error.message, error.code, headers)


def _status_and_headers(error: errors.AbreastError) -> tuple[int, dict[str, str]]:
    if isinstance(error, errors.BusyError):
        return 429, {"Retry-After": str(error.retry_after)}
    return next((n for kind, n in _STATUSES.items() if isinstance(error, kind)), 500), {}


async def _on_invalid_request(request: Request, error: RequestValidationError) -> JSONResponse:
    # The input is not echoed: it may be huge, or a password.
    faults = "; ".join(
        f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}"
        for fault in error.errors()[:_FAULTS_SHOWN]
    )
    return error_response(422, f"Correct the request. {faults}.", "invalid_request")


async def _on_http_error(request: Request, error: HTTPException) -> JSONResponse:
    if full := _disk_full(error.__cause__):  # FastAPI blames the request for it.
        return full
    status = error.status_code
    code = _CODES.get(status, HTTPStatus(status).name.lower())
    return error_response(status, _REMEDIES.get(status, error.detail), code, error.headers)


async def _on_disconnect(request: Request, error: ClientDisconnect) -> JSONResponse:
    """Only the log and the metrics see this. The status is nginx's."""
    return error_response(499, "The client left, so the work was stopped.", "client_gone")


async def _on_crash(request: Request, error: Exception) -> JSONResponse:
    """Starlette raises the error again afterwards, and the server logs it."""
    if full := _disk_full(error):
        return full
    detail = "Something went wrong in the server. Try again; the server's log has the cause."
    return error_response(500, detail, "internal_error")


def _disk_full(error: BaseException | None) -> JSONResponse | None:
    """The stores report this themselves, but an upload first goes to a temporary file."""
    if not (isinstance(error, OSError) and error.errno in _NO_ROOM):
        return None
    detail = (
        f"The server could not write a file: {error.strerror}. "
        "Check the free space of its data folder and its temporary folder."
    )
    return error_response(503, detail, "storage_unavailable")
