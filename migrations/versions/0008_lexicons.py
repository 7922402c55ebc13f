"""Lexicons apart from projects"""

from collections.abc import Iterator
from contextlib import contextmanager

import sqlalchemy as sa
from alembic import op
from alembic.operations import BatchOperations

revision = "0008"
down_revision = "0007"

LEXICON_OF_ROW = "2 * {} - CASE side WHEN 'source' THEN 1 ELSE 0 END"


def upgrade() -> None:
    _lexicons()
    _comments()
    _concepts()
    _terms()


def _lexicons() -> None:
    op.create_table(
        "lexicons",
        sa.Column("id", sa.Integer, nullable=False),
        sa.Column("language", sa.Text, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_lexicons"),
        sqlite_autoincrement=True,
    )
    lexicons = {"source": "2 * id - 1", "target": "2 * id"}
    for side, lexicon_id in lexicons.items():
        op.execute(f"INSERT INTO lexicons (id, language) SELECT {lexicon_id}, {side}_language FROM projects")
        op.add_column("projects", sa.Column(f"{side}_lexicon_id", sa.Integer))
        op.execute(f"UPDATE projects SET {side}_lexicon_id = {lexicon_id}")
    if op.get_bind().dialect.name == "postgresql":
        op.execute("SELECT setval(pg_get_serial_sequence('lexicons', 'id'), max(id)) FROM lexicons")
    with _altering_and_never_reusing_ids("projects") as table:
        for column in (f"{side}_lexicon_id" for side in lexicons):
            table.alter_column(column, nullable=False)
            table.create_foreign_key(f"fk_projects_{column}", "lexicons", [column], ["id"])


def _comments() -> None:
    op.add_column("comments", sa.Column("project_id", sa.Integer))
    op.execute("UPDATE comments SET project_id = (SELECT project_id FROM concepts WHERE id = concept_id)")
    with op.batch_alter_table("comments") as table:
        table.alter_column("project_id", nullable=False)
        table.create_foreign_key(
            "fk_comments_project_id", "projects", ["project_id"], ["id"], ondelete="CASCADE"
        )


def _concepts() -> None:
    for index in sa.inspect(op.get_bind()).get_indexes("concepts"):
        if "project_id" in index["column_names"] and not index["unique"]:
            op.drop_index(str(index["name"]), "concepts")
    op.add_column("concepts", sa.Column("lexicon_id", sa.Integer))
    op.execute(f"UPDATE concepts SET lexicon_id = {LEXICON_OF_ROW.format('project_id')}")
    with _altering_and_never_reusing_ids("concepts") as table:
        table.drop_constraint("uq_concepts_project_id_side_own_id")
        table.drop_constraint("fk_concepts_project_id")
        for column in "project_id", "side", "state", "review", "first_opinion_by", "returned_after":
            table.drop_column(column)
        table.alter_column("lexicon_id", nullable=False)
        table.create_foreign_key(
            "fk_concepts_lexicon_id", "lexicons", ["lexicon_id"], ["id"], ondelete="CASCADE"
        )
        table.create_unique_constraint("uq_concepts_lexicon_id_own_id", ["lexicon_id", "own_id"])
    op.create_index("ix_concepts_lexicon_id_retired", "concepts", ["lexicon_id", "retired"])


def _terms() -> None:
    """In place, since on SQLite a new table would lose the triggers of the search index."""
    op.drop_index("ix_terms_in_order", "terms")
    op.execute("ALTER TABLE terms RENAME COLUMN project_id TO lexicon_id")
    op.execute(f"UPDATE terms SET lexicon_id = {LEXICON_OF_ROW.format('lexicon_id')}")
    op.drop_column("terms", "side")
    columns = ["lexicon_id", "folded", "concept_id", "preferred", "retired", "origin", "import_id"]
    op.create_index("ix_terms_in_order", "terms", columns)


@contextmanager
def _altering_and_never_reusing_ids(name: str) -> Iterator[BatchOperations]:
    """SQLite makes the table anew, and would forget the ids of rows that were deleted."""
    connection = op.get_bind()
    is_sqlite = connection.dialect.name == "sqlite"
    sequences = sa.table("sqlite_sequence", sa.column("name"), sa.column("seq"))
    last_id = connection.scalar(sa.select(sequences.c.seq).filter_by(name=name)) if is_sqlite else None
    with op.batch_alter_table(name, table_kwargs={"sqlite_autoincrement": True}) as table:
        yield table
    if last_id:
        connection.execute(sa.delete(sequences).filter_by(name=name))
        connection.execute(sa.insert(sequences).values(name=name, seq=last_id))
