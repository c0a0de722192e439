"""Folders, their documents, and the grids that follow them."""

import sqlalchemy as sa
from alembic import op

revision = "0015"
down_revision = "0014"


def upgrade() -> None:
    op.create_table(
        "folders",
        sa.Column("id", sa.String, nullable=False),
        sa.Column("owner", sa.String, nullable=False),
        sa.Column("name", sa.String, nullable=False),
        sa.Column("version", sa.Integer, nullable=False),
        sa.Column("created_at", sa.DateTime, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_folders"),
        sa.UniqueConstraint("owner", "name", name="uq_folders_owner_name"),
    )
    op.create_table(
        "folder_documents",
        sa.Column("folder_id", sa.String, nullable=False),
        sa.Column("document_id", sa.String, nullable=False),
        sa.Column("owner", sa.String, nullable=False),
        sa.Column("path", sa.String),
        sa.PrimaryKeyConstraint("folder_id", "document_id", name="pk_folder_documents"),
        _belongs("folder_documents", "folder"),
        _belongs("folder_documents", "document"),
        sa.Index("ix_folder_documents_document_id", "document_id"),
    )
    op.create_table(
        "folder_grids",
        sa.Column("grid_id", sa.String, nullable=False),
        sa.Column("folder_id", sa.String, nullable=False),
        sa.Column("owner", sa.String, nullable=False),
        sa.Column("given", sa.JSON, nullable=False),
        sa.Column("version", sa.Integer, nullable=False),
        sa.Column("is_full", sa.Boolean, nullable=False),
        sa.PrimaryKeyConstraint("grid_id", name="pk_folder_grids"),
        _belongs("folder_grids", "grid"),
        _belongs("folder_grids", "folder"),
        sa.Index("ix_folder_grids_folder_id", "folder_id"),
    )


def _belongs(table: str, to: str) -> sa.ForeignKeyConstraint:
    return sa.ForeignKeyConstraint(
        [f"{to}_id"], [f"{to}s.id"], name=f"fk_{table}_{to}_id", ondelete="CASCADE"
    )
