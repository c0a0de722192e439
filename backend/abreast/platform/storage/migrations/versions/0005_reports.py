"""Reports and their sections."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.create_table(
        "reports",
        sa.Column("id", sa.String, nullable=False),
        sa.Column("owner", sa.String, nullable=False),
        sa.Column("question", sa.String, nullable=False),
        sa.Column("document_ids", sa.JSON, nullable=False),
        sa.Column("structured", sa.Boolean, nullable=False),
        sa.Column("status", sa.String, nullable=False),
        sa.Column("progress", sa.Double, nullable=False),
        sa.Column("activity", sa.String, nullable=False),
        sa.Column("error", sa.String),
        sa.Column("turn", sa.Integer, nullable=False),
        sa.Column("version", sa.Integer, nullable=False),
        sa.Column("record", sa.String, nullable=False),
        sa.Column("created_at", sa.DateTime, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_reports"),
        sa.Index("ix_reports_owner_created_at", "owner", "created_at"),
    )
    op.create_table(
        "report_sections",
        sa.Column("report_id", sa.String, nullable=False),
        sa.Column("number", sa.Integer, nullable=False),
        sa.Column("owner", sa.String, nullable=False),
        sa.Column("version", sa.Integer, nullable=False),
        sa.Column("content", sa.String, nullable=False),
        sa.PrimaryKeyConstraint("report_id", "number", name="pk_report_sections"),
        sa.ForeignKeyConstraint(
            ["report_id"], ["reports.id"], name="fk_report_sections_report_id", ondelete="CASCADE"
        ),
    )
