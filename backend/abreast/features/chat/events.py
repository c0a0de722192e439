"""The events of an answer's stream."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from pydantic import JsonValue, TypeAdapter

from abreast.engine.overlap.decision import Checked
from abreast.engine.writing.markup import UNVERIFIED

ANSWER_FAILED = "The answer failed. The server's log has the cause."


@dataclass(frozen=True)
class Event:
    name: str
    data: JsonValue
    checked: Checked | None = None
    """What the repetition filter made of its paragraph. This is stored, not streamed."""


def event(name: str, *shapes: object, **fields: object) -> Event:
    """An event whose data is the fields of some dataclasses, and some more."""
    data: dict[str, JsonValue] = {}
    for shape in (*shapes, fields):
        kind: type = type(shape)
        data |= _adapter(kind).dump_python(shape, mode="json")
    return Event(name, data)


def saved_markdown(paragraph: dict[str, JsonValue]) -> str:
    """A `paragraph` event in the whole answer. Whoever copies that must see the caution too."""
    return str(paragraph["markdown"]) + UNVERIFIED * (paragraph.get("verified") is False)


@lru_cache(maxsize=100)
def _adapter(shape: type) -> TypeAdapter[Any]:
    return TypeAdapter(shape)
