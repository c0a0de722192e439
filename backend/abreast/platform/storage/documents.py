"""Documents and their passages, in SQL."""

import builtins
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal
from uuid import uuid4

from pydantic import JsonValue, TypeAdapter
from sqlalchemy import (
    ColumnElement,
    String,
    and_,
    bindparam,
    delete,
    func,
    insert,
    or_,
    select,
    update,
)
from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import Session

from abreast.errors import AbreastError, NotFoundError
from abreast.platform.storage.database import Store
from abreast.platform.storage.listing import DEFAULT_LIMIT, Listing, newest_first
from abreast.platform.storage.tables import DocumentRow, LeftoverRow, PassageRow, now

DocumentStatus = Literal["queued", "searchable", "indexed", "failed"]
PassageKey = tuple[str, int]
"""A document's id, and the position of a passage in it."""
_PASSAGE = (
    PassageRow.page,
    PassageRow.heading,
    PassageRow.text,
    PassageRow.word_boxes,
    PassageRow.details,
)
_FRESH = {"embedded": 0, "ocr_progress": None, "error": None, "error_code": None}


@dataclass(frozen=True)
class StoredDocument:
    owner: str
    id: str
    name: str
    title: str
    pages: int | None
    status: DocumentStatus
    warnings: tuple[str, ...]
    error: str | None
    error_code: str | None
    revision: int
    """Rises each time the work on it starts again. A job for an older revision changes nothing."""
    reader_version: int | None
    embedder_id: str | None
    passages: int
    embedded: int
    """How many passages, counted from the first, have their vector."""
    created_at: datetime
    ocr_progress: float | None = None
    """The share of its scanned pages that have been read. None until it is known to have any."""

    @property
    def progress(self) -> float:
        if self.status == "queued":
            return self.ocr_progress or 0.0
        return 1.0 if self.status == "indexed" else self.embedded / max(self.passages, 1)


@dataclass(frozen=True)
class StoredPassage:
    page: int
    heading: str
    text: str
    word_boxes: bytes
    details: dict[str, JsonValue]
    """Every other field of the passage, so that a new one needs no migration."""
    digest: bytes | None = None
    """Of the text that is embedded. Written, but not read back."""


_DOCUMENT = TypeAdapter(StoredDocument)


class DocumentStore(Store):
    """A method that takes a `StoredDocument` changes it only if it is still as it was seen.

    It gives the document as it is afterwards, or None if it was deleted or changed in between.
    """

    def reserve(self, owner: str) -> str:
        """A new id. It counts as a leftover until `add`, in case the upload is cut short."""
        row = LeftoverRow(owner=owner, document_id=uuid4().hex, uploading_since=now())
        with self._database.transaction() as session:
            session.add(row)
        return row.document_id

    def add(self, owner: str, id: str, name: str, sha256: str) -> StoredDocument | None:
        """None if the owner already has these bytes."""
        try:
            with self._database.transaction() as session:
                session.add(DocumentRow(owner=owner, id=id, name=name, sha256=sha256))
                session.execute(delete(LeftoverRow).filter_by(owner=owner, document_id=id))
                return _find(session, owner=owner, id=id)
        except IntegrityError:
            return None

    def find(self, owner: str, id: str) -> StoredDocument | None:
        with self._database.transaction() as session:
            return _find(session, owner=owner, id=id)

    def find_content(self, owner: str, sha256: str) -> StoredDocument | None:
        with self._database.transaction() as session:
            return _find(session, owner=owner, sha256=sha256)

    def get(self, owner: str, id: str) -> StoredDocument:
        if document := self.find(owner, id):
            return document
        raise no_such_document()

    def list(
        self,
        owner: str,
        cursor: str | None = None,
        limit: int = DEFAULT_LIMIT,
        among: Sequence[str] | None = None,
    ) -> Listing[StoredDocument]:
        time = DocumentRow.created_at
        # Written into the statement, since a library may have more ids than it takes parameters.
        ids = bindparam("ids", among, String, expanding=True, literal_execute=True)
        only = [] if among is None else [DocumentRow.id.in_(ids)]
        return newest_first(
            self._database,
            DocumentRow,
            time,
            _document,
            owner=owner,
            cursor=cursor,
            limit=limit,
            only=only,
        )

    def names(self, owner: str) -> dict[str, str]:
        """By id, each document's name and then its title."""
        query = select(DocumentRow.id, DocumentRow.name, DocumentRow.title).filter_by(owner=owner)
        return {id: f"{name} {title}" for id, name, title in self._database.rows(query)}

    def rename(self, owner: str, id: str, name: str) -> None:
        self._database.execute(update(DocumentRow).filter_by(owner=owner, id=id).values(name=name))

    def usable(self, owner: str) -> builtins.list[StoredDocument]:
        """All that have not failed, oldest first."""
        return self._where(DocumentRow.owner == owner, DocumentRow.status != "failed")

    def count_queued(self, owner: str, until: datetime) -> int:
        query = select(func.count()).select_from(DocumentRow).where(DocumentRow.created_at <= until)
        with self._database.transaction() as session:
            return session.execute(query.filter_by(owner=owner, status="queued")).scalar_one()

    def is_behind_others(self, owner: str) -> bool:
        """Whether the document that has waited longest to be read, OCR apart, is another's."""
        oldest = select(func.min(DocumentRow.created_at)).where(
            DocumentRow.status == "queued", DocumentRow.ocr_progress.is_(None)
        )
        # Unlike `!=`, this uses the index, so it costs nothing where there is one owner.
        is_another = or_(DocumentRow.owner < owner, DocumentRow.owner > owner)
        with self._database.transaction() as session:
            if (theirs := session.scalar(oldest.where(is_another))) is None:
                return False
            own = session.scalar(oldest.where(DocumentRow.owner == owner))
        return own is None or theirs < own

    def unfinished(self) -> builtins.list[StoredDocument]:
        """Everyone's that are still to be read or embedded."""
        return self._where(DocumentRow.status.in_(("queued", "searchable")))

    def with_vectors(self) -> builtins.list[StoredDocument]:
        """Everyone's that should have any."""
        return self._where(DocumentRow.embedded > 0)

    def vector_count(self) -> int:
        """How many all of those should have."""
        return self._database.value(select(func.sum(DocumentRow.embedded))) or 0

    def existing(self, ids: Sequence[str]) -> set[str]:
        """Those of the ids that are anyone's documents."""
        return set(self._database.values(select(DocumentRow.id).where(DocumentRow.id.in_(ids))))

    def outdated(self, reader_version: int, embedder_id: str) -> builtins.list[StoredDocument]:
        """Everyone's that another reader or embedder made."""
        return self._where(
            DocumentRow.status.in_(("searchable", "indexed")),
            or_(
                DocumentRow.reader_version.is_distinct_from(reader_version),
                DocumentRow.embedder_id.is_distinct_from(embedder_id),
            ),
        )

    def passages(
        self, owner: str, id: str, start: int = 0, count: int | None = None
    ) -> builtins.list[StoredPassage]:
        row = PassageRow
        query = (
            select(*_PASSAGE)
            .where(row.owner == owner, row.document_id == id, row.position >= start)
            .order_by(row.position)
            .limit(count)
        )
        return [StoredPassage(*columns) for columns in self._database.rows(query)]

    def passages_at(
        self, owner: str, keys: Sequence[PassageKey]
    ) -> dict[PassageKey, StoredPassage]:
        """Those that exist. SQLite takes up to 1,000 keys."""
        if not keys:
            return {}
        row = PassageRow
        # The owner is checked afterwards: given one, SQLite walks all of that owner's passages.
        query = select(row.owner, row.document_id, row.position, *_PASSAGE).where(
            or_(*(and_(row.document_id == id, row.position == at) for id, at in keys))
        )
        rows = [found for found in self._database.rows(query) if found.owner == owner]
        return {
            (r.document_id, r.position): StoredPassage(
                r.page, r.heading, r.text, r.word_boxes, r.details
            )
            for r in rows
        }

    def embedded_places(
        self, owner: str, embedder_id: str, digests: Sequence[bytes]
    ) -> dict[bytes, PassageKey]:
        """For each of the digests, a passage that has it and has its vector, if there is one."""
        row = PassageRow
        query = (
            select(row.digest, row.document_id, row.position)
            .join(DocumentRow)
            .where(row.owner == owner, row.digest.in_(digests))
            .where(DocumentRow.embedder_id == embedder_id, row.position < DocumentRow.embedded)
        )
        return {digest: (id, at) for digest, id, at in self._database.rows(query) if digest}

    def save_reading(
        self,
        document: StoredDocument,
        passages: Sequence[StoredPassage],
        *,
        title: str,
        pages: int,
        warnings: Sequence[str],
        reader_version: int,
        embedder_id: str,
    ) -> StoredDocument | None:
        """Replace the passages and make the document searchable, both or neither."""
        key = {"owner": document.owner, "document_id": document.id}
        rows = [{**key, "position": n, **vars(passage)} for n, passage in enumerate(passages)]
        with self._database.transaction() as session:
            saved = _change(
                session,
                document,
                status="searchable" if rows else "indexed",
                title=title,
                pages=pages,
                warnings=[*warnings],
                reader_version=reader_version,
                embedder_id=embedder_id,
                passages=len(rows),
            )
            if saved:
                session.execute(delete(PassageRow).filter_by(**key))
                if rows:
                    session.execute(insert(PassageRow), rows)
            return saved

    def save_ocr_progress(self, document: StoredDocument, share: float) -> StoredDocument | None:
        return self._change(document, ocr_progress=share)

    def save_progress(self, document: StoredDocument, embedded: int) -> StoredDocument | None:
        status = "indexed" if embedded >= document.passages else "searchable"
        return self._change(document, status=status, embedded=embedded, error=None, error_code=None)

    def save_error(self, document: StoredDocument, error: AbreastError) -> StoredDocument | None:
        """A document that has been read stays searchable. Any other has failed."""
        status = "failed" if document.status == "queued" else document.status
        return self._change(document, status=status, error=error.message, error_code=error.code)

    def read_again(self, document: StoredDocument) -> StoredDocument | None:
        return self._change(document, status="queued", revision=document.revision + 1, **_FRESH)

    def embed_again(self, document: StoredDocument, embedder_id: str) -> StoredDocument | None:
        revision = document.revision + 1
        return self._change(
            document, status="searchable", revision=revision, embedder_id=embedder_id, **_FRESH
        )

    def delete(self, owner: str, id: str) -> None:
        """The document becomes a leftover, until `forget` says that its files are gone too."""
        query = delete(DocumentRow).filter_by(owner=owner, id=id).returning(DocumentRow.id)
        with self._database.deletion() as session:
            if session.scalar(query):
                session.add(LeftoverRow(owner=owner, document_id=id))

    def leftovers(self) -> builtins.list[tuple[str, str]]:
        """The owner and id of each, except uploads that may still be going on."""
        query = select(LeftoverRow).filter_by(uploading_since=None)
        return [(row.owner, row.document_id) for row in self._database.values(query)]

    def abandon_uploads(self, age: timedelta) -> None:
        """Those that began longer ago become ordinary leftovers."""
        is_old = LeftoverRow.uploading_since <= now() - age
        with self._database.transaction() as session:
            if session.scalar(select(LeftoverRow.document_id).where(is_old).limit(1)):
                session.execute(update(LeftoverRow).where(is_old).values(uploading_since=None))

    def forget(self, owner: str, id: str) -> None:
        self._database.execute(delete(LeftoverRow).filter_by(owner=owner, document_id=id))

    def forget_statements(self) -> None:
        """SQLAlchemy keeps each statement with the values of its first use, such as a title."""
        self._database.engine.clear_compiled_cache()

    def _where(self, *conditions: ColumnElement[bool]) -> builtins.list[StoredDocument]:
        query = select(DocumentRow.__table__).where(*conditions).order_by(DocumentRow.created_at)
        return [_DOCUMENT.validate_python(row._asdict()) for row in self._database.rows(query)]

    def _change(self, document: StoredDocument, **values: object) -> StoredDocument | None:
        with self._database.transaction() as session:
            return _change(session, document, **values)


def no_such_document() -> NotFoundError:
    return NotFoundError(
        "There is no such document. If it was deleted, upload it again.", "document_not_found"
    )


class PageStore(Store):
    """A document's stored passages, by page."""

    def passages(self, owner: str, document_id: str, page: int) -> list[StoredPassage]:
        query = (
            select(*_PASSAGE)
            .filter_by(owner=owner, document_id=document_id, page=page)
            .order_by(PassageRow.position)
        )
        return [StoredPassage(*columns) for columns in self._database.rows(query)]

    def texts(self, owner: str, document_id: str) -> list[tuple[int, str]]:
        """The page and text of every passage, in reading order."""
        query = (
            select(PassageRow.page, PassageRow.text)
            .filter_by(owner=owner, document_id=document_id)
            .order_by(PassageRow.position)
        )
        return [(page, text) for page, text in self._database.rows(query)]


def _change(session: Session, seen: StoredDocument, **values: object) -> StoredDocument | None:
    query = update(DocumentRow).filter_by(
        owner=seen.owner, id=seen.id, revision=seen.revision, status=seen.status
    )
    row = session.scalar(query.values(**values).returning(DocumentRow))
    return _document(row) if row else None


def _find(session: Session, **columns: str) -> StoredDocument | None:
    row = session.scalar(select(DocumentRow).filter_by(**columns))
    return _document(row) if row else None


def _document(row: DocumentRow) -> StoredDocument:
    return _DOCUMENT.validate_python(vars(row))
