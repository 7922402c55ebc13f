"""Index terms for search and for the dictionary's pages"""

from alembic import op

revision = "0002"
down_revision = "0001"

_ADD = "INSERT INTO term_trigrams (rowid, folded) VALUES (new.id, new.folded);"
_REMOVE = "INSERT INTO term_trigrams (term_trigrams, rowid, folded) VALUES ('delete', old.id, old.folded);"
_TRIGRAM_INDEX = {
    "sqlite": [
        "CREATE VIRTUAL TABLE term_trigrams USING fts5(folded, content=terms, content_rowid=id, "
        "tokenize='trigram case_sensitive 1', detail=none, columnsize=0)",
        "INSERT INTO term_trigrams (term_trigrams) VALUES ('rebuild')",
        f"CREATE TRIGGER term_added AFTER INSERT ON terms BEGIN {_ADD} END",
        f"CREATE TRIGGER term_removed AFTER DELETE ON terms BEGIN {_REMOVE} END",
        f"CREATE TRIGGER term_respelt AFTER UPDATE OF folded ON terms BEGIN {_REMOVE} {_ADD} END",
    ],
    "postgresql": [
        "CREATE EXTENSION IF NOT EXISTS pg_trgm",
        # Every search reads the list of pending entries whole, so it is kept short.
        "CREATE INDEX term_trigrams ON terms USING gin (folded gin_trgm_ops) "
        "WITH (gin_pending_list_limit = 256)",
    ],
}


def upgrade() -> None:
    for statement in _TRIGRAM_INDEX[op.get_bind().dialect.name]:
        op.execute(statement)
    op.drop_index("ix_terms_project_id_side_folded", "terms")
    op.create_index(
        "ix_terms_in_order",
        "terms",
        ["project_id", "side", "folded", "concept_id", "preferred", "retired", "origin", "import_id"],
    )
