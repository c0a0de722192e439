"""What the OpenAPI page says beyond the routes themselves: the conventions, and streams."""

from collections.abc import Mapping
from functools import reduce
from operator import or_
from typing import Any, Literal

from fastapi import FastAPI
from pydantic import create_model
from sse_starlette import EventSourceResponse

from abreast.interfaces.api.completions.shapes import CompletionChunk
from abreast.interfaces.api.errors import Error
from abreast.interfaces.api.login import COOKIE, METRICS_PATH, PUBLIC_PATHS

INTRODUCTION = """
Compare documents side by side, with every value cited on its page.

- Ids are opaque strings. Pages are physical and start at 1. Times are ISO 8601, in UTC.
- A list is `{items, next}`. Pass `next` as `cursor` to get more; it is null at the end.
- An error is `{detail, code}`: `detail` is for people, and `code` is stable.
- A stream is `text/event-stream` with JSON data. The request is validated before the 200.
- A key acts as its account, which sees only its own data. On loopback none is needed by default.
"""

# Not a `model`, which FastAPI would give the media type of the route, even that of a stream.
_ERROR = {"application/json": {"schema": Error.model_json_schema()}}
ERRORS: dict[int | str, dict[str, Any]] = {
    "4XX": {"content": _ERROR, "description": "The request was refused, and `detail` says why."},
    "5XX": {"content": _ERROR, "description": "The server, a store or a model failed."},
}


_SCHEMES = {
    "key": {"type": "http", "scheme": "bearer", "description": "From `abreast keys add`."},
    "session": {"type": "apiKey", "in": "cookie", "name": COOKIE, "description": "A browser's."},
    "metrics": {"type": "http", "scheme": "bearer", "description": "`ABREAST_METRICS_TOKEN`."},
}


class DescribedAPI(FastAPI):
    """Adds the log-in to the schema. It happens before the routes, so they cannot tell of it."""

    def openapi(self) -> dict[str, Any]:
        schema = super().openapi()
        schema["components"]["securitySchemes"] = _SCHEMES
        # The empty choice is that of a server which requires no log-in.
        schema["security"] = [{"key": []}, {"session": []}, {}]
        schema["paths"][METRICS_PATH]["get"]["security"] = [{"metrics": []}, {}]
        for path in PUBLIC_PATHS:
            for operation in schema["paths"].get(path, {}).values():
                operation["security"] = []
        # FastAPI knows one shape for a response, and a completion may also come as a stream.
        chunk = CompletionChunk.model_json_schema(ref_template="#/components/schemas/{model}")
        schema["components"]["schemas"] |= chunk.pop("$defs") | {chunk["title"]: chunk}
        return schema


class EventStream(EventSourceResponse):
    """The `response_class` of a stream. FastAPI reads the media type from the class."""

    media_type = "text/event-stream"


def binary_responses(description: str, *media_types: str) -> dict[int | str, dict[str, Any]]:
    binary = {"schema": {"type": "string", "format": "binary"}}
    parsed = {"schema": {"type": "object"}}
    content = {kind: parsed if kind == "application/json" else binary for kind in media_types}
    return {200: {"description": description, "content": content}}


def stream_responses(
    stream: str, events: Mapping[str, tuple[object, str]]
) -> dict[int | str, dict[str, Any]]:
    """The `responses` of a route whose `response_class` is `EventStream`.

    `events` gives the shape of each event's data, and what the event means. `stream` starts the
    names of their schemas, as in "AnswerDoneEvent".
    """
    schemas = tuple(_schema(stream, name, *described) for name, described in events.items())
    lines = [f"| `{name}` | {meaning} |" for name, (_, meaning) in events.items()]
    opening = "Server-sent events. Ignore any that you do not know; the schema gives their data.\n"
    description = "\n".join([opening, "| Event | Meaning |", "|---|---|", *lines])
    # FastAPI adds the model to this schema, which it would otherwise call a string.
    content = {EventStream.media_type: {"schema": {"type": "object"}}}
    return {200: {"model": reduce(or_, schemas), "description": description, "content": content}}


def _schema(stream: str, name: str, data: Any, meaning: str) -> Any:
    title = f"{stream}{name.title().replace('_', '')}Event"
    fields: dict[str, Any] = {"event": (Literal[name], ...), "data": (data, ...)}
    return create_model(title, __doc__=meaning, **fields)
