"""What a writer was given, and so what its text is held against."""

from collections.abc import Sequence
from dataclasses import dataclass

from abreast.documents.passage import Citation
from abreast.engine.compare.comparison import Column, Row, cited_in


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
        return list(dict.fromkeys([*cited_in(self.rows), *self.passages]))

    @property
    def names(self) -> dict[str, str]:
        """Of the documents, by tag."""
        return {column.tag: column.name for column in self.columns}

    def name(self, document_id: str) -> str:
        return next(column.name for column in self.columns if column.document_id == document_id)
