"""Fields, forbidden terms, do-not-translate and parents"""

import sqlalchemy as sa
from alembic import op

revision = "0014"
down_revision = "0013"


def upgrade() -> None:
    op.create_table(
        "details",
        sa.Column("id", sa.Integer, nullable=False),
        sa.Column("concept_id", sa.Integer, nullable=False),
        sa.Column("project_id", sa.Integer),
        *(sa.Column(name, sa.String(20), nullable=False) for name in ("kind", "about")),
        *(sa.Column(name, sa.Text, nullable=False) for name in ("term", "name", "text")),
        sa.Column("search_key", sa.Text),
        sa.Column("removed", sa.Boolean, nullable=False),
        sa.Column("removed_by", sa.Integer),
        sa.Column("import_id", sa.Integer),
        sa.PrimaryKeyConstraint("id", name="pk_details"),
        sa.ForeignKeyConstraint(
            ["concept_id"], ["concepts.id"], name="fk_details_concept_id", ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["project_id"], ["projects.id"], name="fk_details_project_id", ondelete="CASCADE"
        ),
    )
    op.create_index("ix_details_concept_id", "details", ["concept_id"])
    op.create_index("ix_details_import_id", "details", ["import_id"])
    has_key = sa.text("search_key IS NOT NULL")
    op.create_index(
        "ix_details_search_key", "details", ["search_key"], sqlite_where=has_key, postgresql_where=has_key
    )
    op.add_column("changes", sa.Column("detail", sa.JSON(none_as_null=True)))
