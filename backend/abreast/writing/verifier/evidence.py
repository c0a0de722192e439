"""What a writer was given, and so what its text is held against."""

from collections.abc import Sequence
from dataclasses import dataclass

from abreast.compare.comparison import Column, Row
from abreast.documents.passage import Citation


@dataclass(frozen=True)
class Evidence:
    columns: Sequence[Column]
    passages: Sequence[Citation]
    rows: Sequence[Row] = ()
    """The computed table."""
    asked: str = ""
    """The user's own words. Their figures may be repeated as the user's, not as a document's."""

    @property
    def citable(self) -> list[Citation]:
        cells = (cell.citation for row in self.rows for cell in row.cells if cell.citation)
        return list(dict.fromkeys([*cells, *self.passages]))

    def name(self, document_id: str) -> str:
        return next(column.name for column in self.columns if column.document_id == document_id)
