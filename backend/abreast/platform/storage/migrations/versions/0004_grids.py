"""Grids, their cells, and saved lists of aspects."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.create_table(
        "grids",
        sa.Column("id", sa.String, nullable=False),
        sa.Column("owner", sa.String, nullable=False),
        sa.Column("title", sa.String, nullable=False),
        sa.Column("names", sa.JSON, nullable=False),
        sa.Column("aspects", sa.JSON, nullable=False),
        sa.Column("version", sa.Integer, nullable=False),
        sa.Column("turn", sa.Integer, nullable=False),
        sa.Column("is_reading", sa.Boolean, nullable=False),
        sa.Column("created_at", sa.DateTime, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_grids"),
        sa.Index("ix_grids_owner_created_at", "owner", "created_at"),
    )
    op.create_table(
        "grid_cells",
        sa.Column("grid_id", sa.String, nullable=False),
        sa.Column("document_id", sa.String, nullable=False),
        sa.Column("aspect", sa.String, nullable=False),
        sa.Column("owner", sa.String, nullable=False),
        sa.Column("version", sa.Integer, nullable=False),
        sa.Column("reviewed", sa.Boolean, nullable=False),
        sa.Column("warning", sa.String),
        sa.Column("brief", sa.String, nullable=False),
        sa.Column("reading", sa.String, nullable=False),
        sa.Column("correction", sa.String),
        sa.PrimaryKeyConstraint("grid_id", "document_id", "aspect", name="pk_grid_cells"),
        sa.ForeignKeyConstraint(
            ["grid_id"], ["grids.id"], name="fk_grid_cells_grid_id", ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["document_id"], ["documents.id"], name="fk_grid_cells_document_id", ondelete="CASCADE"
        ),
        sa.Index("ix_grid_cells_document_id", "document_id"),
        sa.Index("ix_grid_cells_grid_id_version", "grid_id", "version"),
        sa.Index("ix_grid_cells_grid_id_warning", "grid_id", "warning"),
    )
    op.create_table(
        "aspect_lists",
        sa.Column("id", sa.String, nullable=False),
        sa.Column("owner", sa.String, nullable=False),
        sa.Column("name", sa.String, nullable=False),
        sa.Column("aspects", sa.JSON, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_aspect_lists"),
        sa.UniqueConstraint("owner", "name", name="uq_aspect_lists_owner_name"),
    )
