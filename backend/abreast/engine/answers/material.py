"""What an operation is given, and the material for an answer that it gives back."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from abreast.documents.library.index import DocumentIndex
from abreast.documents.passage import Citation
from abreast.engine.answers.events import Event
from abreast.engine.compare.comparer import Comparer
from abreast.engine.compare.comparison import Column, Comparison, Row
from abreast.engine.glossary.glossary import Glossary
from abreast.engine.operations.query import CellTable
from abreast.engine.planning.plan import Plan
from abreast.engine.reading.cell import Cell
from abreast.engine.search.retriever import Retriever
from abreast.engine.writing.markup import Paragraph
from abreast.errors import Notice
from abreast.platform.models.loading import Models

NOT_FOUND = Notice("not_found", "The documents do not seem to answer this.")
UNSURE = Notice("unsure", "Abreast could not tell. The documents may still answer this.")


@dataclass(frozen=True)
class Toolkit:
    comparer: Comparer
    retriever: Retriever
    glossary: Glossary
    models: Models


@dataclass(frozen=True)
class QuerySource:
    """Where a query finds its cells."""

    table: CellTable
    open: Callable[[str], DocumentIndex]
    """By id. A grid may have thousands of documents, so one is opened only if a cell is lacking."""


@dataclass(frozen=True)
class AnswerRequest:
    """A plan, with its documents and what it needs of the chat so far."""

    plan: Plan
    documents: Sequence[DocumentIndex]
    columns: Sequence[Column]
    """The name and the tag of each document."""
    message: str = ""
    """As the user wrote it."""
    cited: Sequence[Citation] = ()
    """By the last answer."""
    said: Sequence[str] = ()
    """The paragraphs that the reader has seen."""
    turns: Sequence[tuple[str, str]] = ()
    """The last messages, each with its answer."""
    source: QuerySource | None = None
    """For a plan with a query."""
    cells: dict[tuple[str, str], Cell] = field(default_factory=dict)
    """Those that a selection has read ahead, by document id and aspect."""


@dataclass(frozen=True)
class Material:
    composed: Sequence[Paragraph]
    """The answer with no language model."""
    passages: Sequence[Citation]
    """What a language model may write from. With none, it is not asked."""
    notices: Sequence[Notice] = ()
    comparison: Comparison | None = None
    rows: Sequence[Row] = ()
    """The cells behind a standard answer."""
    events: Sequence[Event] = ()
    """A series or a selection, as data."""
