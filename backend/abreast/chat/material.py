"""What was found for a question."""

from collections.abc import Sequence
from dataclasses import dataclass

from abreast.compare.comparison import Comparison, Row
from abreast.documents.passage import Citation
from abreast.errors import Notice
from abreast.writing.markup import Paragraph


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
