"""Saved chats: an answer is streamed, both sides are saved, and a review may amend the answer."""

import logging
from collections.abc import Generator, Sequence
from contextlib import closing
from dataclasses import replace

from pydantic import JsonValue

from abreast.documents.library.library import Library
from abreast.engine.answers.events import (
    ANSWER_FAILED,
    Event,
    event,
    saved_markdown,
    whole_markdown,
    with_usage,
)
from abreast.engine.writing.markup import joined
from abreast.errors import AbreastError, InvalidError, NotFoundError, UnavailableError
from abreast.features.chat.grid_tables import GridTables
from abreast.features.chat.history import History, history_of
from abreast.features.chat.responder import Responder
from abreast.features.review import ReviewEntry, ReviewQueue
from abreast.platform.storage.chats import (
    Chat,
    ChatStore,
    MessageStatus,
    StoredEvent,
    StoredMessage,
    answer_id,
)
from abreast.platform.storage.memories import Profile
from abreast.platform.storage.reviews import DecisionSource

ANSWER = "answer"
"""A kind of source for reviews. Its id is the message's, and a position counts its events."""

log = logging.getLogger(__name__)


class Chats:
    def __init__(
        self,
        store: ChatStore,
        library: Library,
        responder: Responder,
        reviews: ReviewQueue | None = None,
        grids: GridTables | None = None,
    ) -> None:
        self._store = store
        self._library = library
        self._responder = responder
        self._reviews = reviews
        self._grids = grids

    def create(
        self, owner: str, document_ids: Sequence[str], user_id: str | None, grid_id: str | None
    ) -> Chat:
        rows = (
            self._grids.document_ids(owner, grid_id) if self._grids and grid_id is not None else []
        )
        ids = self._attachable(owner, [*rows, *document_ids], rows)
        return self._store.create(owner, ids, user_id, grid_id)

    def update(
        self, owner: str, chat_id: str, title: str | None, document_ids: Sequence[str] | None
    ) -> Chat:
        if document_ids is not None:
            attached = self._store.get(owner, chat_id).document_ids
            document_ids = self._attachable(owner, document_ids, attached)
        return self._store.update(owner, chat_id, title=title, document_ids=document_ids)

    def ask(
        self, owner: str, chat_id: str, text: str, operation: str | None = None
    ) -> Generator[Event, None, None]:
        """A bad request raises here. The events end with one `done` or `error`; closing them
        early saves what there is of the answer."""
        chat = self._store.get(owner, chat_id)
        self._responder.check_message(text)
        history = history_of(
            self._store.messages(owner, chat_id), self._store.names(owner, chat_id)
        )
        profile = Profile(owner, chat.user_id)
        if not (chat.document_ids or chat.grid_id) and (
            (operation and not history.in_library)
            or self._responder.needs_documents(profile, text, history)
        ):
            raise InvalidError("This chat has no documents. Attach one first.", "no_documents")
        asked = self._store.add_message(owner, chat_id, "user", text)
        return self._saved(owner, chat, asked, history, operation)

    def _attachable(
        self, owner: str, document_ids: Sequence[str], attached: Sequence[str]
    ) -> list[str]:
        """Each id once. A document that is already attached may have been deleted since."""
        ids = dict.fromkeys(document_ids)
        return [id if id in attached else self._library.get(owner, id).id for id in ids]

    def _saved(
        self,
        owner: str,
        chat: Chat,
        asked: StoredMessage,
        history: History,
        operation: str | None,
    ) -> Generator[Event, None, None]:
        message_id, text = answer_id(asked.id), asked.text
        events: list[Event] = []
        status: MessageStatus = "stopped"
        try:
            answer = with_usage(self._responder.answer(owner, chat, text, history, operation))
            with closing(answer):
                for happened in answer:
                    events += [happened] * (happened.name != "progress")
                    yield happened
            status = "done"
            events.append(event("done", message_id=message_id, markdown=whole_markdown(events)))
        except AbreastError as error:
            status = "failed"
            events.append(event("error", detail=error.message, code=error.code))
        except Exception:
            log.exception("An answer failed")
            status = "failed"
            events.append(event("error", detail=ANSWER_FAILED, code="internal_error"))
        finally:
            stored = [StoredEvent(happened.name, happened.data) for happened in events]
            try:
                self._store.add_message(
                    owner,
                    chat.id,
                    "assistant",
                    whole_markdown(events),
                    events=stored,
                    status=status,
                    id=message_id,
                )
                if self._reviews:
                    checked = {at: e.checked for at, e in enumerate(events) if e.checked}
                    self._reviews.record(
                        owner, DecisionSource(ANSWER, message_id, chat.id), text, checked
                    )
            except NotFoundError:
                log.info("A chat was deleted while it was being answered")
            except UnavailableError as error:
                log.warning("An answer could not be saved: %s", error.code)
                detail = f"This answer could not be saved. {error.message}"
                events.append(event("error", detail=detail, code=error.code))
        yield events[-1]


def amend_answer(store: ChatStore, owner: str, entry: ReviewEntry) -> None:
    """Carries a ruling of the review queue into the saved answer."""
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
