"""A digest for each passage. Those already stored have none, so their vectors are not reused."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    op.add_column("passages", sa.Column("digest", sa.LargeBinary, nullable=True))
    op.create_index("ix_passages_owner_digest", "passages", ["owner", "digest"])
