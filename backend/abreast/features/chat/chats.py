"""Asking in a chat: the answer is streamed, and both sides are saved."""

import logging
from collections.abc import Generator, Sequence
from contextlib import closing

from abreast.documents.library.library import Library
from abreast.engine.planning.plan import Operation
from abreast.errors import AbreastError, InvalidError, NotFoundError, UnavailableError
from abreast.features.chat.amendments import ANSWER
from abreast.features.chat.events import ANSWER_FAILED, Event, event
from abreast.features.chat.grid_tables import GridTables
from abreast.features.chat.history import History, history_of
from abreast.features.chat.responder import Responder
from abreast.features.chat.written import with_usage
from abreast.features.review import ReviewQueue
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
        self, owner: str, chat_id: str, text: str, operation: Operation | None = None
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
        operation: Operation | None,
    ) -> Generator[Event, None, None]:
        message_id, text = answer_id(asked.id), asked.text
        events: list[Event] = []
        parts: list[str] = []
        status: MessageStatus = "stopped"
        try:
            answer = with_usage(
                self._responder.answer(owner, chat, text, history, parts, operation)
            )
            with closing(answer):
                for happened in answer:
                    events += [happened] * (happened.name != "progress")
                    yield happened
            status = "done"
            events.append(event("done", message_id=message_id, markdown="\n\n".join(parts)))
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
                    "\n\n".join(parts),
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
