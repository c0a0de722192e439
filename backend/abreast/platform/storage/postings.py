"""Which passages have which terms, in SQL. A document has one row for each bucket of terms."""

from collections.abc import Sequence
from contextlib import suppress

from sqlalchemy import delete, exists, func, insert, select
from sqlalchemy.exc import IntegrityError

from abreast.platform.storage.database import Database
from abreast.platform.storage.documents import Document
from abreast.platform.storage.tables import DocumentRow, PostingRow

_LACKING = select(DocumentRow.id).where(
    DocumentRow.status.in_(("searchable", "indexed")),
    ~exists().where(
        PostingRow.owner == DocumentRow.owner,
        PostingRow.bucket == 0,
        PostingRow.document_id == DocumentRow.id,
        PostingRow.revision == DocumentRow.revision,
    ),
)


class PostingStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def libraries(self, owner: str | None = None) -> list[tuple[str, int, int]]:
        """The owner, and the numbers of documents and passages. Without an owner, everyone's."""
        query = select(DocumentRow.owner, func.count(), func.sum(DocumentRow.passages))
        query = query.where(DocumentRow.status != "failed").group_by(DocumentRow.owner)
        if owner is not None:
            query = query.where(DocumentRow.owner == owner)
        with self._database.transaction() as session:
            return [(of, documents, passages) for of, documents, passages in session.execute(query)]

    def lacking(self, owner: str) -> list[str]:
        """The ids of the read documents that have none for their revision."""
        with self._database.transaction() as session:
            return list(session.scalars(_LACKING.filter_by(owner=owner)))

    def lacks(self, document: Document) -> bool:
        query = _LACKING.filter_by(id=document.id, revision=document.revision)
        with self._database.transaction() as session:
            return document.status != "queued" and session.scalar(query) is not None

    def save(self, document: Document, buckets: Sequence[bytes]) -> None:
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
