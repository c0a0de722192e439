"""The way of a question, from a message to its events. Start at `Responder.answer`."""

from collections.abc import Generator, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain

from abreast.documents.library.index import DocumentIndex
from abreast.documents.library.library import Library
from abreast.engine.answers.answerer import Answerer
from abreast.engine.answers.events import Event, comparison_event, event, warning_events
from abreast.engine.answers.material import AnswerRequest, Material, QuerySource
from abreast.engine.compare.columns import columns_of
from abreast.engine.compare.comparison import Column
from abreast.engine.operations.query import CellTable, Query
from abreast.engine.planning.plan import Plan
from abreast.engine.planning.planner import NAMES_SHOWN
from abreast.errors import (
    ConflictError,
    InvalidError,
    NotFoundError,
    Notice,
    TooLargeError,
    check_length,
)
from abreast.features.chat.grid_tables import GridTable, GridTables
from abreast.features.chat.history import History
from abreast.features.chat.memory import ChatMemory, Recalled, lasting_facts
from abreast.features.chat.replies import redline_asked, redline_events, redline_plan, small_talk
from abreast.features.memory.statements import StatedFacts, read
from abreast.platform.cores import urgent
from abreast.platform.storage.chats import Chat
from abreast.platform.storage.memories import Profile
from abreast.platform.work import collect_fallbacks
from abreast.text.words import listed

_GRID_DELETED = Notice(
    "grid_deleted",
    "This chat's grid was deleted, and its corrections with it. From now on, answers are read from "
    "the documents.",
)
_WARNED_ONCE = ("document_deleted", "grid_deleted")


@dataclass(frozen=True)
class _Message:
    text: str
    facts: StatedFacts
    """What it says about the user that should last."""
    profile: Profile
    history: History


@dataclass(frozen=True)
class _Turn:
    """A message once it is planned."""

    route: Event
    notices: Sequence[Notice] = ()
    reply: Iterable[Event] = ()
    """What needs no cells: facts that were noted, a redline, small talk."""
    request: AnswerRequest | None = None
    """What is left for the engine to answer."""


class Responder:
    def __init__(
        self,
        library: Library,
        answerer: Answerer,
        memory: ChatMemory | None = None,
        grids: GridTables | None = None,
    ) -> None:
        self._library = library
        self._answerer = answerer
        self._planner = answerer.planner
        self._memory = memory
        self._grids = grids

    def answer(
        self, owner: str, chat: Chat, text: str, history: History, operation: str | None = None
    ) -> Generator[Event, None, None]:
        """`operation` is the one that the user chose, after a wrong plan. Saves no message."""
        message = self._message(text, Profile(owner, chat.user_id), history)

        # The message and the last plan give the plan.
        turn = self._plan_turn(message, chat, operation)
        yield turn.route
        yield from warning_events(_not_yet_warned(turn.notices, history))
        yield from turn.reply
        if not (request := turn.request):
            return

        # Each document gives its cells, and the plan's operation runs on them.
        early_fallbacks = yield from self._answerer.read_ahead(request)
        with urgent(), collect_fallbacks() as fallbacks:
            material = self._answerer.carry_out(request)
        recalled = self._recall(message, request.plan, material)
        if material.comparison:
            yield comparison_event(material.comparison)
        yield from warning_events([*early_fallbacks, *fallbacks, *material.notices])

        # Code or a language model writes. Paragraphs are verified and filtered as they go out.
        yield from self._answerer.writer.write(request, material, recalled.texts)
        yield from material.events
        yield from recalled.events

    def check_message(self, text: str) -> None:
        if not text.strip():
            raise InvalidError("The message is empty. Type a question.", "empty_message")
        check_length("message", text, self._answerer.settings.max_message_length)

    def needs_documents(self, profile: Profile, text: str, history: History) -> bool:
        """In a chat that has none."""
        aside = self._without_documents(self._message(text, profile, history))
        return not (aside or self.library_for(profile.owner, (), text, history))

    def library_for(
        self, owner: str, attached: Sequence[str], text: str, history: History
    ) -> list[str]:
        """The ids of the whole library, if the message is about that."""
        if not self._planner.reaches_library(text, bool(attached), history.in_library):
            return []
        ids = [document.id for document in self._library.usable(owner)]
        if len(ids) > (most := self._answerer.settings.grid_max_documents):
            raise TooLargeError(
                f"The library has {len(ids):,} documents, and a question reads at most {most:,}. "
                "Attach those that you mean, or raise ABREAST_GRID_MAX_DOCUMENTS.",
                "too_many_documents",
            )
        return ids

    def _message(self, text: str, profile: Profile, history: History) -> _Message:
        return _Message(text, lasting_facts(text, self._planner), profile, history)

    def _plan_turn(self, message: _Message, chat: Chat, operation: str | None) -> _Turn:
        """A message is for the chat's grid, for no document at all, or else for the documents."""
        # An aside is a message, such as thanks or a fact to remember, that needs no document.
        aside = None if operation else self._without_documents(message)
        grid, notices = self._grid(message.profile.owner, chat)
        if grid:
            ids = dict.fromkeys([*grid.table.names, *chat.document_ids])
            chat = replace(chat, document_ids=tuple(ids))
        if grid and not operation and aside not in ("remember", "forget"):
            with collect_fallbacks() as fallbacks:
                query = self._planner.query(message.text, grid.table, message.history.query)
            if query and not (aside and query == Query()):
                return self._grid_turn(message, chat, grid, query, fallbacks)
        may_draft = not operation and aside in (None, "decline") and self._answerer.can_draft
        if may_draft and chat.document_ids and self._planner.asks_for_draft(message.text):
            aside, operation = None, "draft"
        if aside:
            return _Turn(_route(Plan(aside), ()), reply=self._reply(message, aside))
        return self._document_turn(message, chat, operation, notices)

    def _document_turn(
        self, message: _Message, chat: Chat, operation: str | None, notices: Sequence[Notice]
    ) -> _Turn:
        memory, profile, history = self._memory, message.profile, message.history
        library = self.library_for(profile.owner, chat.document_ids, message.text, history)
        ids = library or chat.document_ids
        with collect_fallbacks() as fallbacks:
            attached, unopened = self._open(profile.owner, ids, history)
        by_id = {document.id: document for document in attached}
        with urgent():
            plan, doubts = self._plan(message, attached, operation)
            plan = memory.with_limit(profile, plan) if memory else plan
            redline = redline_asked(plan, attached)
        notices = [*notices, *unopened, *fallbacks, *doubts]
        unread = [id for id in ids if id not in by_id]
        route = partial(_route, attached=ids, unread=unread, in_library=bool(library))
        noted = memory.listen(profile, message.facts) if memory else ()
        if redline:
            plan, columns = redline_plan(redline, [*plan.document_ids, *by_id])
            return _Turn(route(plan, columns), notices, chain(noted, redline_events(redline)))
        documents = [by_id[id] for id in plan.document_ids]
        columns = columns_of(documents)
        table = CellTable(self._planner.glossary, names={c.document_id: c.name for c in columns})
        request = self._request(message, plan, documents, columns, table)
        return _Turn(route(plan, columns), notices, noted, request)

    def _grid_turn(
        self,
        message: _Message,
        chat: Chat,
        grid: GridTable,
        query: Query,
        fallbacks: Sequence[Notice],
    ) -> _Turn:
        columns = grid.columns(query.rows(grid.table.names))
        if not columns:
            raise ConflictError("No row of the grid is left to ask about.", "no_documents")
        ids, names = tuple(c.document_id for c in columns), [c.name for c in columns]
        where = listed(names) if len(ids) <= NAMES_SHOWN else f"{len(ids):,} rows"
        text = f"{query.text} · {where}, from the grid"
        plan = Plan(
            "select",
            ids,
            query.columns,
            message.text,
            follows=query.follows,
            text=text,
            query=query,
        )
        whole = {"attached": chat.document_ids, "unread": [], "in_library": False}
        lost = [_deleted(message.history.names.get(id, name)) for id, name in grid.deleted.items()]
        return _Turn(
            _route(plan, columns, grid_id=chat.grid_id, **whole),
            [*lost, *grid.warnings, *fallbacks],
            request=self._request(message, plan, (), columns, grid.table),
        )

    def _without_documents(self, message: _Message) -> str | None:
        """The operation for a message that asks nothing of the documents."""
        memory, facts = self._memory, message.facts
        if memory and facts.statements and not facts.rest:
            return "remember"
        if memory and memory.holds_answer(message.profile, message.text):
            return "recall"
        operation = self._planner.without_documents(message.text)
        is_about_memory = operation in ("remember", "recall", "forget")
        return None if is_about_memory and (facts.statements or not memory) else operation

    def _reply(self, message: _Message, operation: str) -> Iterator[Event]:
        memory = self._memory
        events = memory and memory.answer(operation, message.profile, message.text, message.facts)
        yield from events or small_talk(operation)

    def _plan(
        self, message: _Message, attached: Sequence[DocumentIndex], operation: str | None
    ) -> tuple[Plan, Sequence[Notice]]:
        """Facts beside a comparison would be taken for its aspects, so they are left out. Any other
        question may need them: "I have a dog, is that allowed?"."""
        previous = message.history.previous([document.id for document in attached])
        if message.facts.rest and read(message.text).statements:
            planned = self._planner.plan(message.facts.rest, attached, previous, operation)
            if planned[0].operation != "judge":
                return planned
        return self._planner.plan(message.text, attached, previous, operation)

    def _request(
        self,
        message: _Message,
        plan: Plan,
        documents: Sequence[DocumentIndex],
        columns: Sequence[Column],
        table: CellTable,
    ) -> AnswerRequest:
        history, open_document = message.history, partial(self._library.open, message.profile.owner)
        source = QuerySource(table, open_document) if plan.query else None
        return AnswerRequest(
            plan,
            documents,
            columns,
            message.text,
            history.cited,
            history.said,
            history.turns,
            source,
        )

    def _recall(self, message: _Message, plan: Plan, material: Material) -> Recalled:
        """The answer to a query has no use for memories: no language model writes it."""
        if not self._memory or plan.query:
            return Recalled()
        with urgent():
            return self._memory.recall(message.profile, message.text, material.comparison)

    def _grid(self, owner: str, chat: Chat) -> tuple[GridTable | None, list[Notice]]:
        if not (self._grids and chat.grid_id):
            return None, []
        try:
            return self._grids.get(owner, chat.grid_id), []
        except NotFoundError:
            return None, [_GRID_DELETED]

    def _open(
        self, owner: str, ids: Sequence[str], history: History
    ) -> tuple[list[DocumentIndex], list[Notice]]:
        documents, notices = [], []
        for document_id in ids:
            try:
                documents.append(self._library.open(owner, document_id))
            except NotFoundError:
                notices.append(_deleted(history.names.get(document_id)))
            except ConflictError as error:
                notices.append(Notice(error.code, error.message))
        if not documents:
            causes = " ".join(dict.fromkeys(notice.text for notice in notices))
            raise ConflictError(f"{causes} Attach another document.", "no_documents")
        return documents, notices


def _route(plan: Plan, columns: Sequence[Column], **fields: object) -> Event:
    return event("route", plan.route, plan=plan, columns=columns, **fields)


def _deleted(name: str | None) -> Notice:
    who = f"“{name}”" if name else "A document of this chat"
    return Notice("document_deleted", f"{who} was deleted, and is left out.")


def _not_yet_warned(notices: Sequence[Notice], history: History) -> list[Notice]:
    return [
        own for own in notices if own.code not in _WARNED_ONCE or own.text not in history.warned
    ]
