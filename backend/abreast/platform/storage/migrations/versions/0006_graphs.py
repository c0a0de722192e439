"""Proximity graphs and their nodes."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.create_table(
        "graphs",
        sa.Column("id", sa.String, nullable=False),
        sa.Column("owner", sa.String, nullable=False),
        sa.Column("is_map", sa.Boolean, nullable=False),
        sa.Column("purpose", sa.JSON, nullable=False),
        sa.Column("arrangement", sa.JSON, nullable=False),
        sa.Column("positions", sa.Integer, nullable=False),
        sa.Column("version", sa.Integer, nullable=False),
        sa.Column("turn", sa.Integer, nullable=False),
        sa.Column("is_updating", sa.Boolean, nullable=False),
        sa.Column("error", sa.String),
        sa.Column("latency", sa.Double, nullable=False),
        sa.Column("changed_at", sa.DateTime, nullable=False),
        sa.Column("created_at", sa.DateTime, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_graphs"),
        sa.Index("ix_graphs_owner_created_at", "owner", "created_at"),
    )
    op.create_table(
        "graph_nodes",
        sa.Column("graph_id", sa.String, nullable=False),
        sa.Column("id", sa.String, nullable=False),
        sa.Column("owner", sa.String, nullable=False),
        sa.Column("position", sa.Integer, nullable=False),
        sa.Column("document_id", sa.String),
        sa.Column("label", sa.String, nullable=False),
        sa.Column("state", sa.String, nullable=False),
        sa.Column("digest", sa.String),
        sa.Column("embedder_id", sa.String),
        sa.Column("revision", sa.Integer),
        sa.Column("stage", sa.String),
        sa.Column("incomplete", sa.Boolean, nullable=False),
        sa.Column("round", sa.Integer, nullable=False),
        sa.Column("cluster", sa.Integer),
        sa.Column("typicality", sa.Double, nullable=False),
        sa.Column("x", sa.Double),
        sa.Column("y", sa.Double),
        sa.Column("links", sa.LargeBinary, nullable=False),
        sa.Column("terms", sa.JSON, nullable=False),
        sa.Column("item", sa.JSON, nullable=False),
        sa.Column("semantic", sa.LargeBinary),
        sa.Column("method", sa.LargeBinary),
        sa.PrimaryKeyConstraint("graph_id", "id", name="pk_graph_nodes"),
        sa.ForeignKeyConstraint(
            ["graph_id"], ["graphs.id"], name="fk_graph_nodes_graph_id", ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["document_id"], ["documents.id"], name="fk_graph_nodes_document_id", ondelete="CASCADE"
        ),
        sa.Index("ix_graph_nodes_document_id", "document_id"),
        sa.Index("ix_graph_nodes_graph_id_state_position", "graph_id", "state", "position"),
        sa.Index("ix_graph_nodes_owner_digest", "owner", "digest"),
    )
