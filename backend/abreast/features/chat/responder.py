"""From a message to the events of its answer: plan, carry out, write."""

from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import replace

from abreast.documents.library.index import DocumentIndex
from abreast.documents.library.library import Library
from abreast.engine.compare.columns import columns_of
from abreast.engine.compare.comparison import Column
from abreast.engine.operations.query import CellTable, Query
from abreast.engine.planning.plan import Operation, Plan
from abreast.engine.planning.planner import NAMES_SHOWN
from abreast.engine.reading.cell import Cell
from abreast.engine.writing.table import markdown_table
from abreast.errors import (
    ConflictError,
    InvalidError,
    NotFoundError,
    Notice,
    TooLargeError,
    check_length,
)
from abreast.features.chat.answers import Answerer
from abreast.features.chat.conversing import reply_to
from abreast.features.chat.events import Event, event, saved_markdown
from abreast.features.chat.grid_tables import GridTable, GridTables
from abreast.features.chat.history import History
from abreast.features.chat.lookup import MOST_DOCUMENTS_READ
from abreast.features.chat.query_answer import answered
from abreast.features.chat.redlining import redline_asked, redline_events, redline_plan
from abreast.features.chat.remembering import Recalled, Remembering, lasting
from abreast.features.memory.statements import Reading, read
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
_TOLD_ONCE = ("document_deleted", "grid_deleted")


class Responder:
    def __init__(
        self,
        library: Library,
        answerer: Answerer,
        memory: Remembering | None = None,
        grids: GridTables | None = None,
    ) -> None:
        self._library = library
        self._answerer = answerer
        self._planner = answerer.planner
        self._memory = memory
        self._grids = grids

    def check_message(self, text: str) -> None:
        if not text.strip():
            raise InvalidError("The message is empty. Type a question.", "empty_message")
        check_length("message", text, self._answerer.settings.max_message_length)

    def needs_documents(self, profile: Profile, text: str, history: History) -> bool:
        """In a chat that has none."""
        is_aside = self._aside(profile, text, lasting(text, self._planner))
        return not (is_aside or self.library_for(profile.owner, (), text, history))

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

    def answer(
        self,
        owner: str,
        chat: Chat,
        text: str,
        history: History,
        parts: list[str],
        operation: Operation | None = None,
    ) -> Generator[Event, None, None]:
        """Adds the answer's Markdown to `parts` as it goes. Saves no message."""
        memory, profile = self._memory, Profile(owner, chat.user_id)
        stated = lasting(text, self._planner)
        aside = None if operation else self._aside(profile, text, stated)
        grid, gone = self._grid(owner, chat)
        if grid:
            chat = replace(
                chat, document_ids=(*dict.fromkeys([*grid.table.names, *chat.document_ids]),)
            )
        if grid and not operation and aside not in ("remember", "forget"):
            with collect_fallbacks() as fallbacks:
                query = self._planner.query(text, grid.table, history.query)
            if query and not (aside and query == Query()):
                lost = [_deleted(history.names.get(id, name)) for id, name in grid.deleted.items()]
                notices = _untold([*lost, *grid.warnings, *fallbacks], history)
                yield from self._from_grid(owner, chat, text, query, grid, notices, parts)
                return
        may_draft = not operation and aside in (None, "decline") and self._answerer.can_draft
        if may_draft and chat.document_ids and self._planner.asks_for_draft(text):
            aside, operation = None, "draft"
        if aside:
            plan = Plan(aside)
            yield event("route", plan.route, plan=plan, columns=[])
            said = memory and memory.answer(aside, profile, text, stated)
            yield from _collected(said or reply_to(aside), parts)
            return
        library = self.library_for(owner, chat.document_ids, text, history)
        ids = library or chat.document_ids
        with collect_fallbacks() as fallbacks:
            attached, notices = self._open(owner, ids, history)
        with urgent():
            plan, doubts = self._plan(text, stated, attached, history, operation)
            plan = memory.with_limit(profile, plan) if memory else plan
            by_id = {document.id: document for document in attached}
            documents = [by_id[document_id] for document_id in plan.document_ids]
            redline = redline_asked(plan, attached)
        plan, columns = (
            redline_plan(redline, [*plan.document_ids, *by_id])
            if redline
            else (plan, columns_of(documents))
        )
        yield event(
            "route",
            plan.route,
            plan=plan,
            columns=columns,
            attached=ids,
            unread=[id for id in ids if id not in by_id],
            in_library=bool(library),
        )
        yield from _warnings(_untold([*gone, *notices, *fallbacks, *doubts], history))
        yield from memory.listen(profile, stated) if memory else ()
        if redline:
            yield from _collected(redline_events(redline), parts)
        elif plan.query:
            table = CellTable(names={column.document_id: column.name for column in columns})
            yield from self._queried(owner, plan.query, table, columns, parts)
        else:
            yield from self._carried_out(text, plan, documents, profile, history, parts)

    def _grid(self, owner: str, chat: Chat) -> tuple[GridTable | None, list[Notice]]:
        try:
            return self._grids.get(
                owner, chat.grid_id
            ) if self._grids and chat.grid_id else None, []
        except NotFoundError:
            return None, [_GRID_DELETED]

    def _from_grid(
        self,
        owner: str,
        chat: Chat,
        text: str,
        query: Query,
        grid: GridTable,
        notices: Sequence[Notice],
        parts: list[str],
    ) -> Iterator[Event]:
        columns = grid.columns(query.rows(grid.table.names))
        if not columns:
            raise ConflictError("No row of the grid is left to ask about.", "no_documents")
        ids, names = (tuple(getattr(c, own) for c in columns) for own in ("document_id", "name"))
        where = listed(names) if len(ids) <= NAMES_SHOWN else f"{len(ids):,} rows"
        said = f"{query.text} · {where}, from the grid"
        plan = Plan(
            "select", ids, query.columns, text, follows=query.follows, text=said, query=query
        )
        whole = {"attached": chat.document_ids, "unread": [], "in_library": False}
        yield event("route", plan.route, plan=plan, columns=columns, grid_id=chat.grid_id, **whole)
        yield from _warnings(notices)
        yield from self._queried(owner, query, grid.table, columns, parts)

    def _queried(
        self,
        owner: str,
        query: Query,
        table: CellTable,
        columns: Sequence[Column],
        parts: list[str],
    ) -> Iterator[Event]:
        """What the table has no column for is read, in the rows that are not ruled out yet."""
        cells, notices = dict(table.cells), list[Notice]()
        table = replace(table, cells=cells)
        ids = [column.document_id for column in columns] if query.unlisted else []
        for number, id in enumerate(ids, 1):
            yield event("progress", text=f"Reading document {number} of {len(ids)}…")
            with collect_fallbacks() as own, urgent():
                for name in query.unlisted:
                    if query.where.holds_for(id, table) is not False or len(ids) == 1:
                        # A document that cannot be opened stays among those in doubt.
                        with suppress(NotFoundError, ConflictError):
                            document = self._library.open(owner, id)
                            cells[id, name] = self._answerer.comparer.cell(document, name)
            notices += own
        material = answered(query, table, columns)
        yield from _warnings([*notices, *material.notices])
        yield from _collected((event("paragraph", own) for own in material.composed), parts)
        yield from material.events

    def _aside(self, profile: Profile, text: str, stated: Reading) -> Operation | None:
        if stated.statements and not stated.rest and self._memory:
            return "remember"
        if self._memory and self._memory.holds_answer(profile, text):
            return "recall"
        operation = self._planner.without_documents(text)
        is_about_memory = operation in ("remember", "recall", "forget")
        return None if is_about_memory and (stated.statements or not self._memory) else operation

    def _plan(
        self,
        text: str,
        stated: Reading,
        attached: Sequence[DocumentIndex],
        history: History,
        operation: Operation | None,
    ) -> tuple[Plan, Sequence[Notice]]:
        """Facts beside a comparison would be taken for its aspects, so they are left out. Any other
        question may need them: "I have a dog, is that allowed?"."""
        previous = history.previous([document.id for document in attached])
        if stated.rest and read(text).statements:
            planned = self._planner.plan(stated.rest, attached, previous, operation)
            if planned[0].operation != "judge":
                return planned
        return self._planner.plan(text, attached, previous, operation)

    def _carried_out(
        self,
        text: str,
        plan: Plan,
        documents: Sequence[DocumentIndex],
        profile: Profile,
        history: History,
        parts: list[str],
    ) -> Iterator[Event]:
        columns, cells, fallbacks = columns_of(documents), list[Cell](), list[Notice]()
        for document in documents if plan.operation == "select" else ():
            yield event("progress", text=f"Reading document {len(cells) + 1} of {len(documents)}…")
            with collect_fallbacks() as own, urgent():
                cells.append(self._answerer.comparer.cell(document, plan.aspects[0]))
            fallbacks += own
        is_of_cells = plan.operation in ("read", "compare") and not plan.follows
        few = documents if is_of_cells and len(documents) <= MOST_DOCUMENTS_READ else ()
        steps = self._answerer.comparer.consulting(few, plan.aspects if few else ())
        while True:
            # A generator may be resumed in another thread, so no context spans a `yield`.
            with collect_fallbacks() as own, urgent():
                step = next(steps, None)
            fallbacks += own
            if step is None:
                break
            yield event("progress", text=step)
        with urgent():
            with collect_fallbacks() as own:
                material = self._answerer.carry_out(plan, documents, columns, history, cells)
            memory = self._memory
            recalled = memory.recall(profile, text, material.comparison) if memory else Recalled()
        material = replace(material, memories=recalled.texts)
        if material.comparison:
            parts += filter(None, [markdown_table(material.comparison)])
            yield event("comparison", material.comparison)
        yield from _warnings([*fallbacks, *own, *material.notices])
        with closing(self._answerer.write(text, columns, material, history, plan)) as written:
            yield from _collected(written, parts)
        yield from material.events
        yield from _collected(recalled.events, parts)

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


def _collected(events: Iterable[Event], parts: list[str]) -> Iterator[Event]:
    for happened in events:
        if happened.name == "paragraph" and isinstance(happened.data, dict):
            parts.append(saved_markdown(happened.data))
        yield happened


def _deleted(name: str | None) -> Notice:
    who = f"“{name}”" if name else "A document of this chat"
    return Notice("document_deleted", f"{who} was deleted, and is left out.")


def _untold(notices: Sequence[Notice], history: History) -> list[Notice]:
    return [own for own in notices if own.code not in _TOLD_ONCE or own.text not in history.warned]


def _warnings(notices: Sequence[Notice]) -> Iterator[Event]:
    return (event("warning", notice) for notice in dict.fromkeys(notices))
