"""Memories, and each profile's switch for them."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.create_table(
        "memories",
        sa.Column("id", sa.String, nullable=False),
        sa.Column("owner", sa.String, nullable=False),
        sa.Column("user_id", sa.String, nullable=False),
        sa.Column("text", sa.String, nullable=False),
        sa.Column("history", sa.JSON, nullable=False),
        sa.Column("created_at", sa.DateTime, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_memories"),
        sa.Index("ix_memories_owner_user_id", "owner", "user_id"),
    )
    op.create_table(
        "memory_switches",
        sa.Column("owner", sa.String, nullable=False),
        sa.Column("user_id", sa.String, nullable=False),
        sa.Column("enabled", sa.Boolean, nullable=False),
        sa.PrimaryKeyConstraint("owner", "user_id", name="pk_memory_switches"),
    )
