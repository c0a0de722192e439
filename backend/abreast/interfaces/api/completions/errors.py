"""Errors in OpenAI's shape, whose clients look for `error.message`."""

from collections.abc import Callable, Coroutine, Mapping
from typing import Any

from fastapi import Request, Response
from fastapi.responses import JSONResponse
from fastapi.routing import APIRoute
from pydantic import JsonValue

from abreast.interfaces.api.errors import Error, error_response

# OpenAI's clients expect 400 for a bad request, and would send one that got a 409 again.
_STATUSES = {409: 400, 422: 400}
_PATHS = ("/v1/models", "/v1/chat/completions")
_JSON_RPC_REFUSED = -32600


def error_body(detail: str, code: str, status: int) -> dict[str, JsonValue]:
    kind = "invalid_request_error" if status < 500 else "server_error"
    error: JsonValue = {"message": detail, "type": kind, "param": None, "code": code}
    return {"error": error, "detail": detail, "code": code}


def refusal(
    path: str, status: int, detail: str, code: str, headers: Mapping[str, str] | None = None
) -> JSONResponse:
    """For a request that is turned away before it reaches its route, in that route's shape."""
    if path.startswith(_PATHS):
        return JSONResponse(error_body(detail, code, status), status, headers)
    if path == "/mcp":  # Its clients show the user nothing but a JSON-RPC error.
        error = {"code": _JSON_RPC_REFUSED, "message": detail}
        body = {"jsonrpc": "2.0", "id": None, "error": error, "detail": detail, "code": code}
        return JSONResponse(body, status, headers)
    return error_response(status, detail, code, headers)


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
            told = Error.model_validate_json(usual.body)
            status = _STATUSES.get(usual.status_code, usual.status_code)
            return JSONResponse(error_body(told.detail, told.code, status), status)

        return handle_or_explain
