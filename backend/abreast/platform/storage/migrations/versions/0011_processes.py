"""The heartbeats of servers and workers, and the time at which an upload began."""

import sqlalchemy as sa
from alembic import op

revision = "0011"
down_revision = "0010"


def upgrade() -> None:
    op.create_table(
        "processes",
        sa.Column("id", sa.String, nullable=False),
        sa.Column("owner", sa.String, nullable=False),
        sa.Column("embedder_id", sa.String, nullable=False),
        sa.Column("folder_id", sa.String, nullable=False),
        sa.Column("runs_jobs", sa.Boolean, nullable=False),
        sa.Column("beats", sa.BigInteger, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_processes"),
    )
    op.add_column("leftovers", sa.Column("uploading_since", sa.DateTime, nullable=True))
