"""Which accounts are administrators. None of the existing ones is."""

import sqlalchemy as sa
from alembic import op

revision = "0012"
down_revision = "0011"


def upgrade() -> None:
    is_admin = sa.Column("is_admin", sa.Boolean, nullable=False, server_default=sa.false())
    op.add_column("accounts", is_admin)
