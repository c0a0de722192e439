"""The events of an answer, as the OpenAPI page shows them. A test holds real ones to this."""

from dataclasses import dataclass

from abreast.documents.passage import Citation
from abreast.engine.compare.comparison import Column, Comparison
from abreast.engine.overlap.decision import Decision
from abreast.engine.planning.plan import Plan
from abreast.engine.scope.question import Route
from abreast.engine.writing.charts import Series
from abreast.engine.writing.markup import Paragraph
from abreast.errors import Notice
from abreast.features.chat.selection import Selected
from abreast.features.memory.memories import Remembered
from abreast.features.redline.changes import Redline
from abreast.interfaces.api.errors import Error
from abreast.platform.work import Usage


@dataclass(frozen=True)
class AnswerRoute(Route):
    """`columns` name the documents that are used; `attached` are all those of the chat, or with
    `in_library` of the library, and `unread` those of them that could not be read. `plan.text` says
    what was understood. `grid_id` is given if the answer is from a grid's cells."""

    columns: tuple[Column, ...] = ()
    attached: tuple[str, ...] = ()
    unread: tuple[str, ...] = ()
    plan: Plan | None = None
    in_library: bool = False
    grid_id: str | None = None


@dataclass(frozen=True)
class AnswerProgress:
    """A few words on what is being done."""

    text: str


@dataclass(frozen=True)
class AnswerParagraph(Paragraph):
    """Markdown with one citation for each mark. `doubts` say why it is not `verified`."""

    memory_ids: tuple[str, ...] = ()


@dataclass(frozen=True)
class SkippedParagraph(Decision):
    """A paragraph that repeats an earlier one, and the filter's decision on it."""

    text: str
    citations: tuple[Citation, ...] = ()
    verified: bool = True
    doubts: tuple[str, ...] = ()


@dataclass(frozen=True)
class WholeAnswer:
    """The answer as it was saved."""

    message_id: str
    markdown: str


ANSWER_EVENTS: dict[str, tuple[object, str]] = {
    "route": (AnswerRoute, "First: whether it compares, and the documents used, in column order."),
    "warning": (Notice, "Something went less well than you may assume. `code` is stable."),
    "memory": (Remembered, "What the message added to memory."),
    "comparison": (Comparison, "The table, before any prose."),
    "redline": (Redline, "The changes, in place of a table, when two versions are compared."),
    "progress": (AnswerProgress, "While documents are read, or a model writes. It is not saved."),
    "paragraph": (AnswerParagraph, "One paragraph, cited as `[DocA:p5]`."),
    "skipped": (SkippedParagraph, "A paragraph that the repetition filter held back."),
    "series": (Series, "After its table: the figures by year or by part, for a chart."),
    "selection": (Selected, "After its table: which documents match."),
    "usage": (Usage, "The tokens spent, if a language model was used."),
    "done": (WholeAnswer, "Last, on success: the whole answer as Markdown, its table included."),
    "error": (Error, "Last, on failure. What came before it is saved."),
}
