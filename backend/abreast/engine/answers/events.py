"""The events of an answer's stream."""

from collections.abc import Generator, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

from pydantic import JsonValue, TypeAdapter

from abreast.engine.compare.comparison import Comparison
from abreast.engine.overlap.decision import Checked
from abreast.engine.writing.markup import UNVERIFIED, Paragraph
from abreast.engine.writing.table import markdown_table
from abreast.errors import Notice
from abreast.platform.work import Usage, counted

ANSWER_FAILED = "The answer failed. The server's log has the cause."


@dataclass(frozen=True)
class Event:
    name: str
    data: JsonValue
    checked: Checked | None = None
    """What the repetition filter made of its paragraph. This is stored, not streamed."""
    table: str = ""
    """The Markdown of a comparison."""

    @property
    def markdown(self) -> str | None:
        """What it adds to the text of the whole answer."""
        if self.name == "paragraph" and isinstance(self.data, dict):
            return saved_markdown(self.data)
        return self.table or None


def event(name: str, *shapes: object, **fields: object) -> Event:
    """An event whose data is the fields of some dataclasses, and some more."""
    data: dict[str, JsonValue] = {}
    for shape in (*shapes, fields):
        kind: type = type(shape)
        data |= _adapter(kind).dump_python(shape, mode="json")
    return Event(name, data)


def paragraph_events(paragraphs: Iterable[Paragraph]) -> Iterator[Event]:
    return (event("paragraph", paragraph) for paragraph in paragraphs)


def warning_events(notices: Iterable[Notice]) -> Iterator[Event]:
    """Each notice once."""
    return (event("warning", notice) for notice in dict.fromkeys(notices))


def comparison_event(comparison: Comparison) -> Event:
    return replace(event("comparison", comparison), table=markdown_table(comparison))


def with_usage(events: Generator[Event, None, None]) -> Generator[Event, None, None]:
    """Ends with the tokens of all the answer's calls to a language model, if there were any."""
    usage = Usage()
    yield from counted(events, usage)
    if usage.input_tokens:
        yield event("usage", usage)


def whole_markdown(events: Iterable[Event]) -> str:
    return "\n\n".join(part for happened in events if (part := happened.markdown) is not None)


def saved_markdown(paragraph: dict[str, JsonValue]) -> str:
    """A `paragraph` event in the whole answer. Whoever copies that must see the caution too."""
    return str(paragraph["markdown"]) + UNVERIFIED * (paragraph.get("verified") is False)


@lru_cache(maxsize=100)
def _adapter(shape: type) -> TypeAdapter[Any]:
    return TypeAdapter(shape)
