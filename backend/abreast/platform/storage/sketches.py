"""The sketches by which versions of a document find each other, in SQL."""

from contextlib import suppress

from sqlalchemy import select
from sqlalchemy.exc import IntegrityError

from abreast.platform.storage.database import Database
from abreast.platform.storage.documents import Document
from abreast.platform.storage.tables import DocumentRow, PassageRow, SketchRow


class SketchStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def current(self, owner: str) -> dict[str, tuple[bytes, bytes]]:
        """Phrases and figures by document, without those that have been read again since."""
        query = (
            select(SketchRow.document_id, SketchRow.phrases, SketchRow.figures)
            .join(DocumentRow)
            .where(DocumentRow.owner == owner, DocumentRow.revision == SketchRow.revision)
        )
        with self._database.transaction() as session:
            return {id: (phrases, figures) for id, phrases, figures in session.execute(query)}

    def texts(self, document: Document) -> list[str]:
        """What a sketch is made of. The word boxes, which are far larger, stay on disk."""
        query = select(PassageRow.text).filter_by(owner=document.owner, document_id=document.id)
        with self._database.transaction() as session:
            return list(session.scalars(query.order_by(PassageRow.position)))

    def save(self, document: Document, phrases: bytes, figures: bytes) -> None:
        row = SketchRow(
            owner=document.owner,
            document_id=document.id,
            revision=document.revision,
            phrases=phrases,
            figures=figures,
        )
        # Another request may have saved the same sketch, or deleted the document.
        with suppress(IntegrityError), self._database.transaction() as session:
            session.merge(row)
