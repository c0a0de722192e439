"""The keyword index of a whole library. A job fills it for the documents already stored."""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    op.create_table(
        "postings",
        sa.Column("document_id", sa.String, nullable=False),
        sa.Column("bucket", sa.Integer, nullable=False),
        sa.Column("owner", sa.String, nullable=False),
        sa.Column("revision", sa.Integer, nullable=False),
        sa.Column("entries", sa.LargeBinary, nullable=False),
        sa.PrimaryKeyConstraint("document_id", "bucket", name="pk_postings"),
        sa.ForeignKeyConstraint(
            ["document_id"], ["documents.id"], name="fk_postings_document_id", ondelete="CASCADE"
        ),
    )
    op.create_index(
        "ix_postings_owner_bucket_document_id_revision",
        "postings",
        ["owner", "bucket", "document_id", "revision"],
    )
