"""What a chat's earlier answers mean for the next one."""

from collections.abc import Sequence
from dataclasses import dataclass

from pydantic import TypeAdapter

from abreast.questions.question import Route
from abreast.storage.chats import Message

MOST_REMEMBERED = 200
"""Paragraphs. A reader has forgotten what was said before that."""

_ROUTE = TypeAdapter(Route)


@dataclass(frozen=True)
class History:
    route: Route | None = None
    said: tuple[str, ...] = ()


def history_of(messages: Sequence[Message]) -> History:
    route, said = None, []
    for stored in (stored for message in messages for stored in message.events):
        if stored.event == "route":
            route = _ROUTE.validate_python(stored.data)
        elif stored.event == "paragraph" and isinstance(stored.data, dict):
            said.append(str(stored.data["markdown"]))
    return History(route, tuple(said[-MOST_REMEMBERED:]))
