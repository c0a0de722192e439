"""The grid that a chat is about, and the names of its documents."""

import sqlalchemy as sa
from alembic import op

revision = "0017"
down_revision = "0016"


def upgrade() -> None:
    op.add_column("chats", sa.Column("grid_id", sa.String))
    op.add_column("chats", sa.Column("names", sa.JSON, nullable=False, server_default="{}"))
