"""The copies of the dictionary that programs read"""

import sqlalchemy as sa
from alembic import op

revision = "0015"
down_revision = "0014"


def upgrade() -> None:
    op.create_index("ix_statuses_project_id_version", "statuses", ["project_id", "version"])
    op.create_table(
        "copies",
        sa.Column("project_id", sa.Integer, nullable=False),
        sa.Column("copy", sa.String(20), nullable=False),
        sa.Column("revision", sa.Integer, nullable=False),
        sa.PrimaryKeyConstraint("project_id", "copy", name="pk_copies"),
        _of_a_project("copies"),
    )
    op.create_table(
        "backlog",
        sa.Column("project_id", sa.Integer, nullable=False),
        sa.Column("copy", sa.String(20), nullable=False),
        sa.Column("concept_id", sa.Integer, nullable=False),
        sa.PrimaryKeyConstraint("project_id", "copy", "concept_id", name="pk_backlog"),
        sa.ForeignKeyConstraint(
            ["project_id", "copy"],
            ["copies.project_id", "copies.copy"],
            name="fk_backlog_project_id",
            ondelete="CASCADE",
        ),
    )
    op.create_table(
        "feed_items",
        *(sa.Column(name, sa.Integer, nullable=False) for name in ("id", "project_id", "concept_id")),
        sa.Column("public_id", sa.Text, nullable=False),
        sa.Column("form", sa.JSON),
        sa.Column("superseded", sa.Boolean, nullable=False),
        sa.Column("stamp", sa.Text, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_feed_items"),
        _of_a_project("feed_items"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "spellings",
        *(sa.Column(name, sa.Integer, nullable=False) for name in ("id", "project_id", "concept_id")),
        sa.Column("side", sa.String(20), nullable=False),
        *(sa.Column(name, sa.Text, nullable=False) for name in ("key", "text", "status")),
        sa.PrimaryKeyConstraint("id", name="pk_spellings"),
        _of_a_project("spellings"),
    )
    for table, *columns in (
        ("feed_items", "concept_id"),
        ("feed_items", "project_id", "superseded", "id"),
        ("feed_items", "public_id", "project_id", "superseded"),
        ("spellings", "concept_id"),
        ("spellings", "key", "project_id", "side"),
    ):
        op.create_index("_".join(["ix", table, *columns]), table, columns)


def _of_a_project(table: str) -> sa.ForeignKeyConstraint:
    return sa.ForeignKeyConstraint(
        ["project_id"], ["projects.id"], name=f"fk_{table}_project_id", ondelete="CASCADE"
    )
