"""Sketches of documents. Those already stored get theirs when versions are first looked for."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.create_table(
        "sketches",
        sa.Column("document_id", sa.String, nullable=False),
        sa.Column("owner", sa.String, nullable=False),
        sa.Column("revision", sa.Integer, nullable=False),
        sa.Column("phrases", sa.LargeBinary, nullable=False),
        sa.Column("figures", sa.LargeBinary, nullable=False),
        sa.PrimaryKeyConstraint("document_id", name="pk_sketches"),
        sa.ForeignKeyConstraint(
            ["document_id"], ["documents.id"], name="fk_sketches_document_id", ondelete="CASCADE"
        ),
    )
