"""What a chat's earlier answers mean for the next one."""

from collections.abc import Sequence
from dataclasses import dataclass

from pydantic import TypeAdapter

from abreast.questions.question import Route
from abreast.storage.chats import Chat, Message

MOST_REMEMBERED = 200
"""Paragraphs. A reader has forgotten what was said before that."""

_ROUTE = TypeAdapter(Route)
_IDS = TypeAdapter(frozenset[str])


@dataclass(frozen=True)
class History:
    route: Route | None = None
    said: tuple[str, ...] = ()
    attached: frozenset[str] = frozenset()
    """The chat's documents when it last answered."""

    def previous(self, chat: Chat) -> Route | None:
        """The route for a follow-up to carry on. It would leave out a newly attached document."""
        return self.route if self.attached.issuperset(chat.document_ids) else None


def history_of(messages: Sequence[Message]) -> History:
    route, said, attached = None, [], frozenset[str]()
    for stored in (stored for message in messages for stored in message.events):
        if not isinstance(stored.data, dict):
            continue
        # A message that only stated a fact used no documents, and interrupts no line of questions.
        if stored.event == "route" and stored.data["document_ids"]:
            attached = _IDS.validate_python(stored.data.get("attached", ()))
            route = _ROUTE.validate_python(stored.data)
        elif stored.event == "paragraph":
            said.append(str(stored.data["markdown"]))
    return History(route, tuple(said[-MOST_REMEMBERED:]), attached)
