"""A plan: what is to be done for a message, on which documents. It is stored with the answer."""

from dataclasses import dataclass
from typing import Literal

from abreast.engine.operations.query import Query
from abreast.engine.planning.scope.question import Goal, Mode, Route

Selection = Literal["values", "highest", "lowest", "total", "average", "bound", "verdict", "limit"]


@dataclass(frozen=True, kw_only=True)
class Plannable:
    """What a planner knows of an operation."""

    title: str = ""
    """Opens the line that says what was understood."""
    labels: tuple[str, ...] = ()
    """Those of training/messages that ask for it, beside its own name."""
    plan_hint: str | None = None
    """Follows its name in the prompt for a plan. With None, a language model cannot choose it."""
    uses_documents: bool = True


@dataclass(frozen=True)
class Plan:
    operation: str
    """A name from the table in answers/operations.py."""
    document_ids: tuple[str, ...] = ()
    """In column order."""
    aspects: tuple[str, ...] = ()
    """What is read from each document. None, where the documents are to choose."""
    question: str = ""
    """The message without document names, and with what it points back to filled in."""
    mode: Mode = "standard"
    goal: Goal = "differences"
    selection: Selection | None = None
    """How `select` chooses among the documents."""
    condition: str = ""
    """For `select`: the bound, or the yes/no question. Else a yes/no question on the figures."""
    follows: bool = False
    """It goes on from the last answer, so the words that this cited are read first."""
    left_out: str = ""
    """The warning that the comparison has no room for all documents. Follow-ups repeat it."""
    versions: tuple[str, ...] = ()
    """If all changes were asked for: the earlier and the later document."""
    text: str = ""
    """What was understood, in a few words."""
    query: Query | None = None
    """For `select`: all that is asked of a grid, or several conditions on the documents."""

    @property
    def route(self) -> Route:
        return Route(self.mode, self.document_ids, self.aspects)
