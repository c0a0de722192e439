"""What was found for a question."""

from collections.abc import Sequence
from dataclasses import dataclass

from abreast.documents.passage import Citation
from abreast.engine.compare.comparison import Comparison, Row
from abreast.engine.writing.markup import Paragraph
from abreast.errors import Notice
from abreast.features.chat.events import Event

NOT_FOUND = Notice("not_found", "The documents do not seem to answer this.")
UNSURE = Notice("unsure", "Abreast could not tell. The documents may still answer this.")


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
    memories: Sequence[str] = ()
    """What the user has said about themselves that bears on the question."""
    events: Sequence[Event] = ()
    """A series or a selection, as data."""
