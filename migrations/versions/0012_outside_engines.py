"""Outside engines and their replies"""

import sqlalchemy as sa
from alembic import op

revision = "0012"
down_revision = "0011"

COUNTS = "waiting", "unranked", "seeds_asked", "seeds_right", "failures", "useless_in_a_row"


def upgrade() -> None:
    op.create_table(
        "engine_uses",
        sa.Column("id", sa.Integer, nullable=False),
        sa.Column("project_id", sa.Integer, nullable=False),
        *(sa.Column(name, sa.Text, nullable=False) for name in ("engine", "address", "model")),
        *(
            sa.Column(name, sa.Boolean, nullable=False)
            for name in ("is_on", "is_out_of_budget", "needs_model")
        ),
        *(sa.Column(name, sa.BigInteger, nullable=False) for name in ("budget", "spent")),
        *(sa.Column(name, sa.Integer, nullable=False) for name in COUNTS),
        sa.Column("checked_revision", sa.Integer),
        sa.Column("problem", sa.Text),
        sa.Column("problem_at", sa.DateTime),
        sa.Column("resume_at", sa.DateTime),
        sa.PrimaryKeyConstraint("id", name="pk_engine_uses"),
        sa.ForeignKeyConstraint(
            ["project_id"], ["projects.id"], name="fk_engine_uses_project_id", ondelete="CASCADE"
        ),
        sa.UniqueConstraint("project_id", "engine", name="uq_engine_uses_project_id_engine"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "engine_replies",
        sa.Column("id", sa.Integer, nullable=False),
        sa.Column("use_id", sa.Integer, nullable=False),
        *(sa.Column(name, sa.Text, nullable=False) for name in ("key", "term", "text")),
        sa.Column("problem", sa.Text),
        sa.Column("created_at", sa.DateTime, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_engine_replies"),
        sa.ForeignKeyConstraint(
            ["use_id"], ["engine_uses.id"], name="fk_engine_replies_use_id", ondelete="CASCADE"
        ),
        sa.UniqueConstraint("use_id", "key", name="uq_engine_replies_use_id_key"),
    )
