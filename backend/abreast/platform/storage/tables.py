"""The SQL schema. A change here needs a migration in `migrations/versions`."""

from datetime import UTC, datetime

from pydantic import JsonValue
from sqlalchemy import (
    JSON,
    BigInteger,
    DateTime,
    Dialect,
    ForeignKey,
    Index,
    MetaData,
    TypeDecorator,
    UniqueConstraint,
    false,
)
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column


class UtcDateTime(TypeDecorator[datetime]):
    """A time in UTC. It is stored without its zone, which SQLite cannot keep."""

    impl = DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value.astimezone(UTC).replace(tzinfo=None) if value else None

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value.replace(tzinfo=UTC) if value else None


def now() -> datetime:
    return datetime.now(UTC)


class BaseRow(DeclarativeBase):
    # SQLite can only alter a constraint that has a name.
    metadata = MetaData(
        naming_convention={
            "pk": "pk_%(table_name)s",
            "fk": "fk_%(table_name)s_%(column_0_name)s",
            "uq": "uq_%(table_name)s_%(column_0_N_name)s",
            "ix": "ix_%(table_name)s_%(column_0_N_name)s",
        }
    )

    owner: Mapped[str]


class DocumentRow(BaseRow):
    __tablename__ = "documents"
    __table_args__ = (UniqueConstraint("owner", "sha256"), Index(None, "owner", "created_at"))

    id: Mapped[str] = mapped_column(primary_key=True)
    sha256: Mapped[str]
    name: Mapped[str]
    title: Mapped[str] = mapped_column(default="")
    pages: Mapped[int | None]
    status: Mapped[str] = mapped_column(default="queued")
    warnings: Mapped[list[str]] = mapped_column(JSON, default=list)
    error: Mapped[str | None]
    error_code: Mapped[str | None]
    revision: Mapped[int] = mapped_column(default=1)
    reader_version: Mapped[int | None]
    embedder_id: Mapped[str | None]
    passages: Mapped[int] = mapped_column(default=0)
    embedded: Mapped[int] = mapped_column(default=0)
    ocr_progress: Mapped[float | None]
    created_at: Mapped[datetime] = mapped_column(UtcDateTime, default=now)


class PassageRow(BaseRow):
    __tablename__ = "passages"
    __table_args__ = (Index(None, "owner", "digest"),)

    document_id: Mapped[str] = mapped_column(
        ForeignKey("documents.id", ondelete="CASCADE"), primary_key=True
    )
    position: Mapped[int] = mapped_column(primary_key=True)
    page: Mapped[int]
    heading: Mapped[str]
    text: Mapped[str]
    word_boxes: Mapped[bytes]
    details: Mapped[dict[str, JsonValue]] = mapped_column(JSON)
    digest: Mapped[bytes | None]


class SketchRow(BaseRow):
    __tablename__ = "sketches"

    document_id: Mapped[str] = mapped_column(
        ForeignKey("documents.id", ondelete="CASCADE"), primary_key=True
    )
    revision: Mapped[int]
    phrases: Mapped[bytes]
    figures: Mapped[bytes]


class PostingRow(BaseRow):
    __tablename__ = "postings"
    __table_args__ = (Index(None, "owner", "bucket", "document_id", "revision"),)

    document_id: Mapped[str] = mapped_column(
        ForeignKey("documents.id", ondelete="CASCADE"), primary_key=True
    )
    bucket: Mapped[int] = mapped_column(primary_key=True)
    revision: Mapped[int]
    entries: Mapped[bytes]


class LeftoverRow(BaseRow):
    """A document that is half added or half deleted, whose files and vectors must not remain."""

    __tablename__ = "leftovers"

    document_id: Mapped[str] = mapped_column(primary_key=True)
    # Set while some server may still be writing its file.
    uploading_since: Mapped[datetime | None] = mapped_column(UtcDateTime)


class ProcessRow(BaseRow):
    """A server or a worker on PostgreSQL."""

    __tablename__ = "processes"

    id: Mapped[str] = mapped_column(primary_key=True)
    embedder_id: Mapped[str]
    folder_id: Mapped[str]
    runs_jobs: Mapped[bool]
    beats: Mapped[int] = mapped_column(BigInteger)


class ChatRow(BaseRow):
    __tablename__ = "chats"
    __table_args__ = (Index(None, "owner", "updated_at"),)

    id: Mapped[str] = mapped_column(primary_key=True)
    title: Mapped[str] = mapped_column(default="")
    # No foreign key: a chat remembers a deleted document, so that it can warn of it.
    document_ids: Mapped[list[str]] = mapped_column(JSON)
    names: Mapped[dict[str, str]] = mapped_column(JSON, default=dict, server_default="{}")
    grid_id: Mapped[str | None]
    user_id: Mapped[str | None]
    created_at: Mapped[datetime] = mapped_column(UtcDateTime, default=now)
    updated_at: Mapped[datetime] = mapped_column(UtcDateTime, default=now)


class MessageRow(BaseRow):
    __tablename__ = "messages"

    number: Mapped[int] = mapped_column(primary_key=True)
    id: Mapped[str] = mapped_column(unique=True)
    chat_id: Mapped[str] = mapped_column(ForeignKey("chats.id", ondelete="CASCADE"), index=True)
    role: Mapped[str]
    text: Mapped[str]
    status: Mapped[str]
    events: Mapped[list[JsonValue]] = mapped_column(JSON)
    created_at: Mapped[datetime] = mapped_column(UtcDateTime, default=now)


class DecisionRow(BaseRow):
    """What the repetition filter made of one paragraph."""

    __tablename__ = "decisions"
    __table_args__ = (Index(None, "owner", "created_at"),)

    id: Mapped[str] = mapped_column(primary_key=True)
    kind: Mapped[str]
    source_id: Mapped[str] = mapped_column(index=True)
    chat_id: Mapped[str | None] = mapped_column(
        ForeignKey("chats.id", ondelete="CASCADE"), index=True
    )
    position: Mapped[int]
    section: Mapped[str | None]
    depth: Mapped[int | None]
    action: Mapped[str]
    similarity: Mapped[float]
    seconds: Mapped[float]
    # An accepted paragraph is only counted: it has no details and no status.
    details: Mapped[dict[str, JsonValue]] = mapped_column(JSON)
    status: Mapped[str | None]
    resolved_by: Mapped[str | None]
    created_at: Mapped[datetime] = mapped_column(UtcDateTime, default=now)


class MemoryRow(BaseRow):
    __tablename__ = "memories"
    __table_args__ = (Index(None, "owner", "user_id"),)

    id: Mapped[str] = mapped_column(primary_key=True)
    # Empty for the default profile.
    user_id: Mapped[str]
    text: Mapped[str]
    history: Mapped[list[JsonValue]] = mapped_column(JSON)
    created_at: Mapped[datetime] = mapped_column(UtcDateTime, default=now)


class MemorySwitchRow(BaseRow):
    """A profile with no row here has its memory on."""

    __tablename__ = "memory_switches"

    owner: Mapped[str] = mapped_column(primary_key=True)
    user_id: Mapped[str] = mapped_column(primary_key=True)
    enabled: Mapped[bool]


class GridRow(BaseRow):
    __tablename__ = "grids"
    __table_args__ = (Index(None, "owner", "created_at"),)

    id: Mapped[str] = mapped_column(primary_key=True)
    title: Mapped[str]
    # Pairs of a document's id and its name. A deleted document keeps its place, to be warned of.
    names: Mapped[list[list[str]]] = mapped_column(JSON)
    aspects: Mapped[list[str]] = mapped_column(JSON)
    typed: Mapped[list[object]] = mapped_column(JSON, default=list)
    version: Mapped[int] = mapped_column(default=0)
    turn: Mapped[int] = mapped_column(default=0)
    is_reading: Mapped[bool] = mapped_column(default=False)
    input_tokens: Mapped[int] = mapped_column(BigInteger, default=0)
    output_tokens: Mapped[int] = mapped_column(BigInteger, default=0)
    tokens_estimated: Mapped[bool] = mapped_column(default=False)
    model_failures: Mapped[int] = mapped_column(default=0)
    created_at: Mapped[datetime] = mapped_column(UtcDateTime, default=now)


class GridCellRow(BaseRow):
    __tablename__ = "grid_cells"
    __table_args__ = (Index(None, "grid_id", "version"), Index(None, "grid_id", "warning"))

    grid_id: Mapped[str] = mapped_column(
        ForeignKey("grids.id", ondelete="CASCADE"), primary_key=True
    )
    document_id: Mapped[str] = mapped_column(
        ForeignKey("documents.id", ondelete="CASCADE"), primary_key=True, index=True
    )
    aspect: Mapped[str] = mapped_column(primary_key=True)
    version: Mapped[int]
    reviewed: Mapped[bool]
    warning: Mapped[str | None]
    brief: Mapped[str]
    reading: Mapped[str]
    correction: Mapped[str | None]


class FolderRow(BaseRow):
    __tablename__ = "folders"
    __table_args__ = (UniqueConstraint("owner", "name"),)

    id: Mapped[str] = mapped_column(primary_key=True)
    name: Mapped[str]
    version: Mapped[int] = mapped_column(default=0)
    created_at: Mapped[datetime] = mapped_column(UtcDateTime, default=now)


class FolderDocumentRow(BaseRow):
    __tablename__ = "folder_documents"

    folder_id: Mapped[str] = mapped_column(
        ForeignKey("folders.id", ondelete="CASCADE"), primary_key=True
    )
    document_id: Mapped[str] = mapped_column(
        ForeignKey("documents.id", ondelete="CASCADE"), primary_key=True, index=True
    )
    path: Mapped[str | None]


class FolderGridRow(BaseRow):
    __tablename__ = "folder_grids"

    grid_id: Mapped[str] = mapped_column(
        ForeignKey("grids.id", ondelete="CASCADE"), primary_key=True
    )
    folder_id: Mapped[str] = mapped_column(ForeignKey("folders.id", ondelete="CASCADE"), index=True)
    given: Mapped[list[str]] = mapped_column(JSON)
    version: Mapped[int]
    is_full: Mapped[bool]


class AspectListRow(BaseRow):
    __tablename__ = "aspect_lists"
    __table_args__ = (UniqueConstraint("owner", "name"),)

    id: Mapped[str] = mapped_column(primary_key=True)
    name: Mapped[str]
    aspects: Mapped[list[str]] = mapped_column(JSON)
    typed: Mapped[list[object]] = mapped_column(JSON, default=list)


class ReportRow(BaseRow):
    __tablename__ = "reports"
    __table_args__ = (Index(None, "owner", "created_at"),)

    id: Mapped[str] = mapped_column(primary_key=True)
    question: Mapped[str]
    # No foreign key: a report outlives its documents. Empty until they are chosen.
    document_ids: Mapped[list[str]] = mapped_column(JSON)
    structured: Mapped[bool]
    status: Mapped[str] = mapped_column(default="queued")
    progress: Mapped[float] = mapped_column(default=0.0)
    activity: Mapped[str] = mapped_column(default="")
    error: Mapped[str | None]
    turn: Mapped[int] = mapped_column(default=1)
    version: Mapped[int] = mapped_column(default=0)
    record: Mapped[str] = mapped_column(default="{}")
    created_at: Mapped[datetime] = mapped_column(UtcDateTime, default=now)


class ReportSectionRow(BaseRow):
    __tablename__ = "report_sections"

    report_id: Mapped[str] = mapped_column(
        ForeignKey("reports.id", ondelete="CASCADE"), primary_key=True
    )
    number: Mapped[int] = mapped_column(primary_key=True)
    version: Mapped[int]
    content: Mapped[str]


class GraphRow(BaseRow):
    __tablename__ = "graphs"
    __table_args__ = (Index(None, "owner", "created_at"),)

    id: Mapped[str] = mapped_column(primary_key=True)
    is_map: Mapped[bool]
    purpose: Mapped[dict[str, JsonValue]] = mapped_column(JSON)
    arrangement: Mapped[dict[str, JsonValue]] = mapped_column(JSON, default=dict)
    # How many nodes it has ever had, so that no position is given twice.
    positions: Mapped[int] = mapped_column(default=0)
    version: Mapped[int] = mapped_column(default=0)
    turn: Mapped[int] = mapped_column(default=0)
    is_updating: Mapped[bool] = mapped_column(default=False)
    error: Mapped[str | None]
    latency: Mapped[float] = mapped_column(default=0.0)
    changed_at: Mapped[datetime] = mapped_column(UtcDateTime, default=now)
    created_at: Mapped[datetime] = mapped_column(UtcDateTime, default=now)


class GraphNodeRow(BaseRow):
    """All that a graph knows of an item is in its row, so a deleted document leaves no trace."""

    __tablename__ = "graph_nodes"
    __table_args__ = (Index(None, "graph_id", "state", "position"), Index(None, "owner", "digest"))

    graph_id: Mapped[str] = mapped_column(
        ForeignKey("graphs.id", ondelete="CASCADE"), primary_key=True
    )
    id: Mapped[str] = mapped_column(primary_key=True)
    position: Mapped[int]
    document_id: Mapped[str | None] = mapped_column(
        ForeignKey("documents.id", ondelete="CASCADE"), index=True
    )
    label: Mapped[str]
    state: Mapped[str] = mapped_column(default="new")
    digest: Mapped[str | None]
    embedder_id: Mapped[str | None]
    revision: Mapped[int | None]
    stage: Mapped[str | None]
    incomplete: Mapped[bool] = mapped_column(default=False)
    round: Mapped[int] = mapped_column(default=0)
    cluster: Mapped[int | None]
    typicality: Mapped[float] = mapped_column(default=0.0)
    x: Mapped[float | None]
    y: Mapped[float | None]
    links: Mapped[bytes] = mapped_column(default=b"")
    terms: Mapped[list[JsonValue]] = mapped_column(JSON, default=list)
    item: Mapped[dict[str, JsonValue]] = mapped_column(JSON)
    identity: Mapped[dict[str, JsonValue] | None] = mapped_column(JSON)
    semantic: Mapped[bytes | None]
    method: Mapped[bytes | None]


class AccountRow(BaseRow):
    __tablename__ = "accounts"

    owner: Mapped[str] = mapped_column(primary_key=True)
    # None once the account is removed, for as long as its library is kept.
    name: Mapped[str | None] = mapped_column(unique=True)
    is_admin: Mapped[bool] = mapped_column(server_default=false())
    created_at: Mapped[datetime] = mapped_column(UtcDateTime, default=now)


class KeyRow(BaseRow):
    __tablename__ = "api_keys"

    id: Mapped[str] = mapped_column(primary_key=True)
    owner: Mapped[str] = mapped_column(ForeignKey("accounts.owner", ondelete="CASCADE"))
    digest: Mapped[str] = mapped_column(unique=True)
    label: Mapped[str]
    created_at: Mapped[datetime] = mapped_column(UtcDateTime, default=now)


class BrowserSessionRow(BaseRow):
    __tablename__ = "browser_sessions"

    digest: Mapped[str] = mapped_column(primary_key=True)
    key_id: Mapped[str] = mapped_column(ForeignKey("api_keys.id", ondelete="CASCADE"))
    expires_at: Mapped[datetime] = mapped_column(UtcDateTime)
