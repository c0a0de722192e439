"""A saved answer as a memo: the question, the cautions, the answer and its sources."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, Self, TypeVar, get_args

from pydantic import TypeAdapter

from abreast.documents.passage import Citation
from abreast.engine.compare.comparison import Column, Comparison, cited_in
from abreast.engine.writing.markup import caution, escape, inert, joined
from abreast.engine.writing.table import markdown_table, marked_table
from abreast.errors import NotFoundError, Notice
from abreast.features.export.comparison import sources_section
from abreast.features.export.exported import Exported, check_format
from abreast.platform.storage.chats import StoredMessage

T = TypeVar("T")
AnswerFormat = Literal["docx", "md"]

_INCOMPLETE = "This answer is incomplete: it was stopped, or it failed."


@dataclass(frozen=True)
class SavedAnswer:
    question: str
    message: StoredMessage

    @classmethod
    def among(cls, messages: Sequence[StoredMessage], message_id: str) -> Self:
        question = ""
        for message in messages:
            if message.role == "user":
                question = message.text
            elif message.id == message_id:
                return cls(question, message)
        raise NotFoundError(
            "This chat has no such answer. Use the `message_id` of its `done` event.",
            "answer_not_found",
        )

    def comparison(self) -> Comparison:
        """As it was shown, even if its documents have been deleted since."""
        if not (found := _data(self.message, "comparison", Comparison)):
            raise NotFoundError(
                "This answer has no table. Export the answer itself instead.",
                "comparison_not_found",
            )
        return found[0]


@dataclass(frozen=True)
class _RouteEvent:
    columns: tuple[Column, ...] = ()


@dataclass(frozen=True)
class _Cited:
    citations: tuple[Citation, ...] = ()


def export_answer(answer: SavedAnswer, format: str) -> Exported:
    check_format("An answer", format, get_args(AnswerFormat))
    markdown = _memo(answer)
    if format == "docx":
        from abreast.features.export.word import markdown_docx

        return Exported.named(markdown_docx(markdown, answer.question), answer.question, format)
    return Exported.named(inert(markdown).encode(errors="replace"), answer.question, format)


def _memo(answer: SavedAnswer) -> str:
    message, text = answer.message, answer.message.text
    columns = [column for route in _data(message, "route", _RouteEvent) for column in route.columns]
    citations = [c for said in _data(message, "paragraph", _Cited) for c in said.citations]
    for comparison in _data(message, "comparison", Comparison):
        citations = cited_in(comparison.rows) + citations
        # The saved table leaves out the notes and marks that the page shows beside it.
        if comparison.rows:
            text = text.replace(markdown_table(comparison), marked_table(comparison), 1)
    cautions = [warning.text for warning in _data(message, "warning", Notice)]
    cautions += [_INCOMPLETE] * (message.status != "done")
    memo = joined(
        f"# {escape(answer.question)}",
        " · ".join(f"**{column.tag}** {escape(column.name)}" for column in columns),
        *map(caution, cautions),
        text,
        sources_section(citations, columns),
    )
    return f"{memo}\n"


def _data(message: StoredMessage, event: str, shape: type[T]) -> list[T]:
    adapter = TypeAdapter(shape)
    return [adapter.validate_python(e.data) for e in message.events if e.event == event]
