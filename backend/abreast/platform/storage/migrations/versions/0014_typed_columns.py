"""The question, type and standard of each column that is more than a name."""

import sqlalchemy as sa
from alembic import op

revision = "0014"
down_revision = "0013"


def upgrade() -> None:
    for table in ("grids", "aspect_lists"):
        op.add_column(table, sa.Column("typed", sa.JSON, nullable=False, server_default="[]"))
