"""The kind and parties of each document in a graph."""

import sqlalchemy as sa
from alembic import op

revision = "0016"
down_revision = "0015"


def upgrade() -> None:
    op.add_column("graph_nodes", sa.Column("identity", sa.JSON))
    # They keep their places, and are described again when their graph is next read.
    op.execute("UPDATE graph_nodes SET state = 'new' WHERE document_id IS NOT NULL")
