"""Changes to many concepts, from their preview to their undo"""

import sqlalchemy as sa
from alembic import op

revision = "0017"
down_revision = "0016"


def upgrade() -> None:
    op.create_table(
        "mass_changes",
        *(sa.Column(name, sa.Integer, nullable=False) for name in ("id", "project_id", "user_id")),
        *(sa.Column(name, sa.String(20), nullable=False) for name in ("means", "side")),
        sa.Column("title", sa.Text, nullable=False),
        sa.Column("notes", sa.JSON, nullable=False),
        sa.Column("created_at", sa.DateTime, nullable=False),
        sa.Column("applied_at", sa.DateTime),
        sa.Column("undone_at", sa.DateTime),
        sa.PrimaryKeyConstraint("id", name="pk_mass_changes"),
        sa.ForeignKeyConstraint(
            ["project_id"], ["projects.id"], name="fk_mass_changes_project_id", ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(["user_id"], ["users.id"], name="fk_mass_changes_user_id"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_mass_changes_project_id", "mass_changes", ["project_id"])
    op.create_table(
        "mass_rows",
        *(sa.Column(name, sa.Integer, nullable=False) for name in ("change_id", "place", "seen")),
        *(sa.Column(name, sa.Integer) for name in ("concept_id", "line", "revision")),
        *(sa.Column(name, sa.Text, nullable=False) for name in ("label", "digest", "remark")),
        *(sa.Column(name, sa.JSON, nullable=False) for name in ("alterations", "edits")),
        *(sa.Column(name, sa.String(20), nullable=False) for name in ("stage", "force")),
        sa.PrimaryKeyConstraint("change_id", "place", name="pk_mass_rows"),
        sa.ForeignKeyConstraint(
            ["change_id"], ["mass_changes.id"], name="fk_mass_rows_change_id", ondelete="CASCADE"
        ),
    )
