"""What a ruling in the review queue does to a saved answer."""

from collections.abc import Sequence
from dataclasses import replace

from pydantic import JsonValue

from abreast.engine.writing.markup import joined
from abreast.features.chat.events import event, saved_markdown
from abreast.features.review import ReviewEntry
from abreast.platform.storage.chats import ChatStore, StoredEvent, StoredMessage

ANSWER = "answer"
"""The kind of source. Its id is the message's, and a position counts the message's events."""


def amend_answer(store: ChatStore, owner: str, entry: ReviewEntry) -> None:
    store.amend_message(owner, entry.source.id, lambda message: _amended(message, entry))


def _amended(message: StoredMessage, entry: ReviewEntry) -> StoredMessage:
    events = list(message.events)
    events[entry.position] = _ruled(_fields(events[entry.position]), entry)
    # What stands before the paragraphs, such as the table, stays as it is.
    opening = message.text.removesuffix(_prose(message.events)).rstrip("\n")
    text = joined(opening, _prose(events))
    if events[-1].event == "done":
        events[-1] = StoredEvent("done", _fields(events[-1]) | {"markdown": text})
    return replace(message, text=text, events=tuple(events))


def _ruled(before: dict[str, JsonValue], entry: ReviewEntry) -> StoredEvent:
    """The paragraph keeps its citations and its verification, whether it is shown or not."""
    decision, is_pending = entry.decision, entry.status == "pending"
    replaced = {"markdown", "flag", "text", *vars(decision)}
    rest = {name: value for name, value in before.items() if name not in replaced}
    if entry.status == "kept" or (is_pending and decision.action == "FLAG"):
        ruled = event("paragraph", rest, markdown=entry.text, flag=decision if is_pending else None)
    else:
        if decision.action == "FLAG":
            decision = replace(decision, action="SKIP", reason="It was dropped in review.")
        ruled = event("skipped", rest, decision, text=entry.text)
    return StoredEvent(ruled.name, ruled.data)


def _prose(events: Sequence[StoredEvent]) -> str:
    return "\n\n".join(saved_markdown(_fields(e)) for e in events if e.event == "paragraph")


def _fields(stored: StoredEvent) -> dict[str, JsonValue]:
    return stored.data if isinstance(stored.data, dict) else {}
