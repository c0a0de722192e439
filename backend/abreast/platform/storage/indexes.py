"""What is made of a document's passages so that it can be found, in SQL.

Postings say which passages have which terms: a document has one row for each bucket of terms.
Sketches let the versions of a document find each other.
"""

from collections.abc import Sequence
from contextlib import suppress

from sqlalchemy import delete, exists, func, insert, select
from sqlalchemy.exc import IntegrityError

from abreast.platform.storage.database import Store
from abreast.platform.storage.documents import StoredDocument
from abreast.platform.storage.tables import DocumentRow, PassageRow, PostingRow, SketchRow

_LACKING = select(DocumentRow.id).where(
    DocumentRow.status.in_(("searchable", "indexed")),
    ~exists().where(
        PostingRow.owner == DocumentRow.owner,
        PostingRow.bucket == 0,
        PostingRow.document_id == DocumentRow.id,
        PostingRow.revision == DocumentRow.revision,
    ),
)


class PostingStore(Store):
    def libraries(self, owner: str | None = None) -> list[tuple[str, int, int]]:
        """The owner, and the numbers of documents and passages. Without an owner, everyone's."""
        query = select(DocumentRow.owner, func.count(), func.sum(DocumentRow.passages))
        query = query.where(DocumentRow.status != "failed").group_by(DocumentRow.owner)
        if owner is not None:
            query = query.where(DocumentRow.owner == owner)
        return [(of, documents, passages) for of, documents, passages in self._database.rows(query)]

    def lacking(self, owner: str) -> list[str]:
        """The ids of the read documents that have none for their revision."""
        return self._database.values(_LACKING.filter_by(owner=owner))

    def lacks(self, document: StoredDocument) -> bool:
        query = _LACKING.filter_by(id=document.id, revision=document.revision)
        return document.status != "queued" and self._database.value(query) is not None

    def save(self, document: StoredDocument, buckets: Sequence[bytes]) -> None:
        key = {"owner": document.owner, "document_id": document.id}
        rows = [
            {**key, "bucket": bucket, "revision": document.revision, "entries": entries}
            for bucket, entries in enumerate(buckets)
        ]
        # Another request may have saved the same, or deleted the document.
        with suppress(IntegrityError), self._database.transaction() as session:
            session.execute(delete(PostingRow).filter_by(**key))
            session.execute(insert(PostingRow), rows)

    def bucket(self, owner: str, bucket: int) -> Sequence[tuple[str, int, bytes]]:
        """The id, revision and entries of each document."""
        query = select(PostingRow.document_id, PostingRow.revision, PostingRow.entries)
        with self._database.transaction() as session:
            rows = session.connection().execute(query.filter_by(owner=owner, bucket=bucket))
            return [(id, revision, entries) for id, revision, entries in rows]


class SketchStore(Store):
    def current(self, owner: str) -> dict[str, tuple[bytes, bytes]]:
        """Phrases and figures by document, without those that have been read again since."""
        query = (
            select(SketchRow.document_id, SketchRow.phrases, SketchRow.figures)
            .join(DocumentRow)
            .where(DocumentRow.owner == owner, DocumentRow.revision == SketchRow.revision)
        )
        return {id: (phrases, figures) for id, phrases, figures in self._database.rows(query)}

    def texts(self, document: StoredDocument) -> list[str]:
        """What a sketch is made of. The word boxes, which are far larger, stay on disk."""
        query = select(PassageRow.text).filter_by(owner=document.owner, document_id=document.id)
        return self._database.values(query.order_by(PassageRow.position))

    def save(self, document: StoredDocument, phrases: bytes, figures: bytes) -> None:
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
