"""Answers for programs that keep the conversation themselves. Nothing is saved or remembered."""

import logging
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing, suppress
from datetime import UTC, datetime

from pydantic import TypeAdapter

from abreast.documents.library.library import Library
from abreast.documents.library.names import find_document
from abreast.engine.answers.events import ANSWER_FAILED, Event, event, with_usage
from abreast.engine.compare.comparison import Column
from abreast.engine.planning.plan import Plan
from abreast.engine.planning.planner import Planner
from abreast.engine.search.library_search import Shortlist
from abreast.engine.writing.markup import MARK, caution, escape, inert
from abreast.errors import AbreastError, ConflictError, InvalidError, NotFoundError, Notice
from abreast.features.chat.grid_tables import GridTables
from abreast.features.chat.history import TURNS, History
from abreast.features.chat.responder import Responder
from abreast.platform.storage.chats import Chat
from abreast.platform.storage.documents import DocumentStore

TEXT = "text"
"""An event whose data is the next piece of the answer's Markdown."""
MOST_EARLIER = 10
"""Questions that are gone through again, to see what a follow-up carries on."""
SHORTLISTED = 12
"""Documents of a large library that are opened for a question: four times what it can compare."""

_COLUMNS = TypeAdapter(list[Column])

log = logging.getLogger(__name__)


class UnsavedChats:
    def __init__(
        self,
        responder: Responder,
        library: Library,
        shortlist: Shortlist,
        documents: DocumentStore,
        planner: Planner,
        grids: GridTables,
    ) -> None:
        """`responder` has no memory, and `planner` no language model."""
        self._responder = responder
        self._library = library
        self._shortlist = shortlist
        self._documents = documents
        self._planner = planner
        self._grids = grids

    def ask(
        self,
        owner: str,
        text: str,
        references: Sequence[str],
        earlier: Sequence[str] = (),
        notices: Sequence[Notice] = (),
        attached: Sequence[str] = (),
        grid: str | None = None,
    ) -> Generator[Event, None, None]:
        """A chat's events without `done`, and `TEXT` among them. A failure is raised. `attached`
        are the names of files that came with the messages: the library's newest of each counts.
        `grid` is the id or title of one to answer from."""
        self._responder.check_message(text)
        if attached and not references:
            newest = {document.name: document.id for document in self._documents.usable(owner)}
            references = [newest[name] for name in attached if name in newest]
            notices = notices if len(references) < len(attached) else ()
        now = datetime.now(UTC)
        earlier = earlier[-MOST_EARLIER:]
        grid_id = None if grid is None else self._grids.find(owner, grid)
        ids, narrowed = self._grids.document_ids(owner, grid_id) if grid_id else [], list[Notice]()
        if references or not grid_id:
            ids, narrowed = self._ids(owner, references, [text, " ".join(earlier)])
        chat = Chat("", "", tuple(ids), None, now, now, grid_id=grid_id)
        history = self._history(owner, chat, earlier)
        answer = with_usage(self._responder.answer(owner, chat, text, history))
        return _with_text(answer, [*notices, *narrowed])

    def _ids(
        self, owner: str, references: Sequence[str], questions: Sequence[str]
    ) -> tuple[list[str], list[Notice]]:
        named = [(document.id, document.name) for document in self._documents.usable(owner)]
        if not named:
            raise InvalidError("The library has no documents. Add one first.", "no_documents")
        if references:
            return [*dict.fromkeys(find_document(reference, named) for reference in references)], []
        if ids := self._responder.library_for(owner, (), questions[0], History()):
            return ids, []
        ids = self._shortlist(owner, [*filter(None, questions)], SHORTLISTED)
        text = (
            f"This answer draws on the {len(ids)} likeliest of the library's {len(named):,} "
            "documents. To use others, name them."
        )
        return ids, [Notice("library_narrowed", text)] * (len(ids) < len(named))

    def _history(self, owner: str, chat: Chat, earlier: Sequence[str]) -> History:
        documents = []
        for id in chat.document_ids if earlier else ():
            with suppress(NotFoundError, ConflictError):  # The answer warns of these.
                documents.append(self._library.open(owner, id))
        plan: Plan | None = None
        for text in filter(None, earlier if documents else ()):
            if not self._planner.without_documents(text):
                plan, _ = self._planner.plan(text, documents, plan)
        turns = tuple((text, "") for text in earlier[-TURNS:])
        query = None
        if chat.grid_id and earlier:
            table = self._grids.get(owner, chat.grid_id).table
            for text in earlier:
                query = self._planner.query(text, table, query)
        return History(plan, readable=frozenset(chat.document_ids), turns=turns, query=query)


def _with_text(
    answer: Generator[Event, None, None], notices: Sequence[Notice]
) -> Generator[Event, None, None]:
    text = _TextStream()
    try:
        with closing(answer):
            for notice in notices:
                yield from text.after(event("warning", notice))
            for happened in answer:
                yield from text.after(happened)
        yield from text.sources()
    except AbreastError:
        raise
    except Exception as error:
        log.exception("An answer failed")
        raise AbreastError(ANSWER_FAILED, "internal_error") from error


class _TextStream:
    """These readers see only text, so it must also hold the warnings and say what DocA is."""

    def __init__(self) -> None:
        self._cited_tags: set[str] = set()
        self._gap = ""
        self._columns: list[Column] = []

    def after(self, happened: Event) -> Iterator[Event]:
        yield happened
        fields = happened.data if isinstance(happened.data, dict) else {}
        if happened.name == "route":
            self._columns = _COLUMNS.validate_python(fields["columns"])
        elif happened.name == "warning":
            yield self._block(caution(str(fields["text"])))
        elif (markdown := happened.markdown) is not None:
            self._cited_tags.update(tag for tag, _ in MARK.findall(markdown))
            yield self._block(markdown)

    def sources(self) -> Iterator[Event]:
        cited = self._cited_tags
        if names := [f"{c.tag} is {escape(c.name)}" for c in self._columns if c.tag in cited]:
            yield self._block(f"Sources: {'; '.join(names)}.")

    def _block(self, markdown: str) -> Event:
        gap, self._gap = self._gap, "\n\n"
        return Event(TEXT, gap + inert(markdown))
