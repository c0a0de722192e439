"""Every error leaves as `{detail, code}`."""

import errno
from collections.abc import Mapping
from http import HTTPStatus

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import BaseModel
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


class Error(BaseModel):
    detail: str
    code: str


def error_response(
    status: int, detail: str, code: str, headers: Mapping[str, str] | None = None
) -> JSONResponse:
    return JSONResponse(Error(detail=detail, code=code).model_dump(), status, headers)


def handle_errors(api: FastAPI) -> None:
    api.exception_handler(errors.AbreastError)(_expected)
    api.exception_handler(RequestValidationError)(_invalid)
    api.exception_handler(HTTPException)(_refused)
    api.exception_handler(ClientDisconnect)(_gone)
    api.exception_handler(Exception)(_unexpected)


async def _expected(request: Request, error: errors.AbreastError) -> JSONResponse:
    if isinstance(error, errors.BusyError):
        headers = {"Retry-After": str(error.retry_after)}
        return error_response(429, error.message, error.code, headers)
    status = next((n for kind, n in _STATUSES.items() if isinstance(error, kind)), 500)
    return error_response(status, error.message, error.code)


async def _invalid(request: Request, error: RequestValidationError) -> JSONResponse:
    # The input is not echoed: it may be huge, or a password.
    faults = "; ".join(
        f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}"
        for fault in error.errors()[:_FAULTS_SHOWN]
    )
    return error_response(422, f"Correct the request. {faults}.", "invalid_request")


async def _refused(request: Request, error: HTTPException) -> JSONResponse:
    if full := _disk_full(error.__cause__):  # FastAPI blames the request for it.
        return full
    status = error.status_code
    code = _CODES.get(status, HTTPStatus(status).name.lower())
    return error_response(status, _REMEDIES.get(status, error.detail), code, error.headers)


async def _gone(request: Request, error: ClientDisconnect) -> JSONResponse:
    """Only the log and the metrics see this. The status is nginx's."""
    return error_response(499, "The client left, so the work was stopped.", "client_gone")


async def _unexpected(request: Request, error: Exception) -> JSONResponse:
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
