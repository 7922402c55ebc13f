"""Translation memories, and what managers say about extracted terms"""

import sqlalchemy as sa
from alembic import op

revision = "0016"
down_revision = "0015"


def upgrade() -> None:
    op.create_table(
        "memory_usages",
        sa.Column("project_id", sa.Integer, nullable=False),
        *(sa.Column(name, sa.Text, nullable=False) for name in ("text", "edition")),
        sa.Column("frequency", sa.Integer, nullable=False),
        sa.Column("translations", sa.JSON, nullable=False),
        sa.PrimaryKeyConstraint("project_id", "text", name="pk_memory_usages"),
        _of_project("memory_usages"),
    )
    op.create_table(
        "extraction_marks",
        sa.Column("project_id", sa.Integer, nullable=False),
        sa.Column("kind", sa.String(20), nullable=False),
        sa.Column("listed", sa.Text, nullable=False),
        sa.Column("left_out", sa.Boolean, nullable=False),
        *(sa.Column(name, sa.Text) for name in ("term", "translation")),
        sa.PrimaryKeyConstraint("project_id", "kind", "listed", name="pk_extraction_marks"),
        _of_project("extraction_marks"),
    )
    op.add_column("corpus_files", sa.Column("import_id", sa.Integer))
    # Of the files with one name, only a lone one is surely that import's.
    op.execute(
        """UPDATE corpus_files SET import_id = (
            SELECT CASE WHEN count(*) = 1 THEN max(id) END FROM imports
            WHERE project_id = corpus_files.project_id AND role = corpus_files.role
                AND file_name = corpus_files.name AND revision IS NOT NULL)"""
    )


def _of_project(table: str) -> sa.ForeignKeyConstraint:
    return sa.ForeignKeyConstraint(
        ["project_id"], ["projects.id"], name=f"fk_{table}_project_id", ondelete="CASCADE"
    )
