"""What a chat's earlier answers mean for the next one."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

from pydantic import JsonValue, TypeAdapter

from abreast.documents.passage import Citation
from abreast.engine.compare.comparison import Column
from abreast.engine.operations.query import Query
from abreast.engine.planning.plan import Plan
from abreast.platform.storage.chats import StoredMessage

MOST_REMEMBERED = 200
"""Paragraphs. A reader has forgotten what was said before that."""
TURNS = 2

_PLAN = TypeAdapter(Plan)
_IDS = TypeAdapter(tuple[str, ...])
_COLUMNS = TypeAdapter(tuple[Column, ...])
_CITATIONS = TypeAdapter(tuple[Citation, ...])


@dataclass(frozen=True)
class History:
    plan: Plan | None = None
    said: tuple[str, ...] = ()
    readable: frozenset[str] = frozenset()
    """The chat's documents that could be read when it last answered."""
    cited: tuple[Citation, ...] = ()
    """By the last answer."""
    in_library: bool = False
    """The last answer went through the whole library."""
    turns: tuple[tuple[str, str], ...] = ()
    """The last messages, each with its answer."""
    query: Query | None = None
    """What the last answer asked of a grid."""
    names: Mapping[str, str] = field(default_factory=dict)
    """Of the chat's documents, also those that are gone."""
    warned: frozenset[str] = frozenset()
    """The texts of the warnings so far."""

    def previous(self, readable: Sequence[str]) -> Plan | None:
        """The plan for a follow-up to edit. A document that is new since then joins it."""
        joined = [id for id in readable if id not in self.readable]
        return self.plan and replace(self.plan, document_ids=(*self.plan.document_ids, *joined))


def history_of(
    messages: Sequence[StoredMessage], names: Mapping[str, str] | None = None
) -> History:
    """Where `names` lacks a document, an earlier answer may have named it."""
    plan, said, readable, cited = None, [], frozenset[str](), list[Citation]()
    in_library, query, called, warned = False, None, dict[str, str](), set[str]()
    for stored in (stored for message in messages for stored in message.events):
        if not isinstance(data := stored.data, dict):
            continue
        # A message that used no documents interrupts no line of questions.
        if stored.event == "route" and data["document_ids"]:
            attached, unread = (
                _IDS.validate_python(data.get(k, ())) for k in ("attached", "unread")
            )
            plan, readable, cited = _plan_in(data), frozenset(attached).difference(unread), []
            in_library = bool(data.get("in_library"))
            query = plan.query if data.get("grid_id") else None
            columns = _COLUMNS.validate_python(data.get("columns", ()))
            called |= {column.document_id: column.name for column in columns}
        elif stored.event == "warning":
            warned.add(str(data["text"]))
        elif stored.event == "selection" and plan and data["matches"]:
            plan = replace(plan, document_ids=_IDS.validate_python(data["matches"]))
        elif stored.event == "paragraph":
            said.append(str(data["markdown"]))
            cited += _CITATIONS.validate_python(data.get("citations", ()))
    turns = [(a.text, b.text) for a, b in pairwise(messages) if a.role == "user" != b.role]
    return History(
        plan,
        tuple(said[-MOST_REMEMBERED:]),
        readable,
        tuple(cited),
        in_library,
        tuple(turns[-TURNS:]),
        query,
        {**called, **(names or {})},
        frozenset(warned),
    )


def _plan_in(route: Mapping[str, JsonValue]) -> Plan:
    """An answer of an earlier release has no plan, only its mode, documents and aspects."""
    operation = "compare" if route["mode"] == "comparison" else "read"
    return _PLAN.validate_python(route.get("plan") or {**route, "operation": operation})
