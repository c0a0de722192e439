"""The repetition filter's decisions, and their review."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "decisions",
        sa.Column("id", sa.String, nullable=False),
        sa.Column("owner", sa.String, nullable=False),
        sa.Column("kind", sa.String, nullable=False),
        sa.Column("source_id", sa.String, nullable=False),
        sa.Column("chat_id", sa.String),
        sa.Column("position", sa.Integer, nullable=False),
        sa.Column("section", sa.String),
        sa.Column("depth", sa.Integer),
        sa.Column("action", sa.String, nullable=False),
        sa.Column("similarity", sa.Double, nullable=False),
        sa.Column("seconds", sa.Double, nullable=False),
        sa.Column("details", sa.JSON, nullable=False),
        sa.Column("status", sa.String),
        sa.Column("resolved_by", sa.String),
        sa.Column("created_at", sa.DateTime, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_decisions"),
        sa.ForeignKeyConstraint(
            ["chat_id"], ["chats.id"], name="fk_decisions_chat_id", ondelete="CASCADE"
        ),
        sa.Index("ix_decisions_chat_id", "chat_id"),
        sa.Index("ix_decisions_source_id", "source_id"),
        sa.Index("ix_decisions_owner_created_at", "owner", "created_at"),
    )
