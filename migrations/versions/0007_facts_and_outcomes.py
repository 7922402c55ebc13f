"""Imported pairs apart from derived ones, drafts and candidates as text, and a status for each concept

The outcomes are copied, and not worked out again, so the dictionary stays exactly as it was.
"""

from collections import Counter, defaultdict
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"

ROWS_AT_ONCE = 500
# An import that is under way starts again, and the rows of one that was taken back only await their removal.
SHOWN = "({0}.import_id IS NULL OR {0}.import_id IN (SELECT id FROM imports WHERE revision IS NOT NULL))"
STANDS = "{0}.undoes_id IS NULL AND NOT EXISTS (SELECT 1 FROM changes u WHERE u.undoes_id = {0}.id)"


def upgrade() -> None:
    for table in "repeats", "drafts", "pairs":
        op.execute(f"CREATE TABLE old_{table} AS SELECT * FROM {table}")
        op.drop_table(table)
    op.create_index("old_pairs_by_id", "old_pairs", ["id"])
    _repeats()
    _imported_pairs()
    _pairs()
    _drafts()
    _shortlists()
    _statuses()
    _counts()
    for table in "repeats", "drafts", "pairs":
        op.drop_table(f"old_{table}")


def _repeats() -> None:
    _create(
        "repeats",
        _number("id"),
        _key("import_id", "imports"),
        _key("term_id", "terms"),
        indexed=["import_id", "term_id"],
    )
    op.execute(
        "INSERT INTO repeats (import_id, term_id) "
        "SELECT import_id, term_id FROM old_repeats WHERE term_id IS NOT NULL"
    )


def _imported_pairs() -> None:
    _create(
        "imported_pairs",
        _number("id"),
        _key("project_id", "projects"),
        _key("concept_id", "concepts"),
        sa.Column(
            "term_id",
            sa.Integer,
            sa.ForeignKey("terms.id", name="fk_imported_pairs_term_id", ondelete="SET NULL"),
        ),
        sa.Column("text", sa.Text, nullable=False),
        sa.Column("known_since", sa.Integer),
        sa.Column("import_id", sa.Integer),
        indexed=["concept_id", "term_id", "import_id"],
    )
    # A pair counts from the newest decision at its time, or from the relabelling that it came with or after.
    since = """coalesce((
        SELECT max(c.revision) FROM changes c
        WHERE c.id = p.after_decision_id
           OR (c.concept_id = p.concept_id AND c.operation = 'relabelled' AND c.undoes_id IS NULL
               AND c.revision <= first.revision)
    ), 0)"""
    for holder, tables in ("p", ""), ("r", "JOIN old_repeats r ON r.pair_id = p.id"):
        op.execute(f"""
            INSERT INTO imported_pairs (project_id, concept_id, term_id, text, known_since, import_id)
            SELECT p.project_id, p.concept_id, p.term_id, t.text, {since}, {holder}.import_id
            FROM old_pairs p {tables}
            JOIN terms t ON t.id = p.term_id
            JOIN imports first ON first.id = p.import_id AND first.revision IS NOT NULL
            WHERE {SHOWN.format(holder)}
            ORDER BY {holder}.id
        """)


def _pairs() -> None:
    _create(
        "pairs",
        _key("concept_id", "concepts"),
        _key("project_id", "projects"),
        _key("term_id", "terms"),
        _number("place"),
        *(
            sa.Column(name, sa.Boolean, nullable=False)
            for name in ("approved", "rejected", "preferred", "bulk")
        ),
        sa.Column("relation", sa.String(20)),
        sa.Column("decision_id", sa.Integer),
        sa.Column("import_id", sa.Integer),
        primary_key=["concept_id", "project_id", "term_id"],
        indexed=["project_id", "term_id"],
    )
    copied = "concept_id, project_id, term_id, approved, rejected, preferred, bulk, relation, decision_id"
    op.execute(f"""
        INSERT INTO pairs ({copied}, import_id, place)
        SELECT {copied}, CASE WHEN decision_id IS NULL THEN import_id END,
            row_number() OVER (PARTITION BY concept_id ORDER BY NOT preferred, NOT approved, rejected, id) - 1
        FROM old_pairs p
        WHERE (approved OR rejected OR relation IS NOT NULL) AND {SHOWN.format("p")}
    """)


def _drafts() -> None:
    _create(
        "drafts",
        _number("id"),
        _key("project_id", "projects"),
        _key("concept_id", "concepts"),
        *(
            sa.Column(name, sa.Text, nullable=name == "definition")
            for name in ("text", "folded", "definition")
        ),
        sa.Column("import_id", sa.Integer),
        indexed=["project_id", "concept_id", "import_id"],
    )
    for holder, tables in ("d", ""), ("r", "JOIN old_repeats r ON r.draft_id = d.id"):
        op.execute(f"""
            INSERT INTO drafts (project_id, concept_id, text, folded, definition, import_id)
            SELECT t.project_id, d.concept_id, t.text, t.folded, c.definition, {holder}.import_id
            FROM old_drafts d {tables}
            JOIN terms t ON t.id = d.term_id
            JOIN concepts c ON c.id = t.concept_id
            WHERE {SHOWN.format(holder)}
            ORDER BY {holder}.id
        """)
    # Their terms keep their ids, and like typed ones are part of the lexicon only while a pair uses them.
    drafted = "IN (SELECT term_id FROM old_drafts)"
    op.execute(f"UPDATE terms SET origin = 'typed' WHERE origin = 'draft' AND id {drafted}")
    op.execute(f"UPDATE changes SET before = 'typed' WHERE operation = 'listed' AND term_id {drafted}")


def _shortlists() -> None:
    """Each line was [term's id, score, ...], and becomes [text, score, origin, term's id, ...]."""
    for column in "best_score", "teaching_place":
        op.drop_index(f"ix_shortlists_model_id_{column}_concept_id", "shortlists")
    with op.batch_alter_table("shortlists") as table:
        table.alter_column("best_score", nullable=True)
        table.alter_column("teaching_place", nullable=True)
    connection = op.get_bind()
    lists = sa.Table("shortlists", sa.MetaData(), autoload_with=connection, resolve_fks=False)
    rewrite = sa.update(lists).filter_by(model_id=sa.bindparam("model"), concept_id=sa.bindparam("concept"))
    own_drafts = set(map(tuple, connection.execute(sa.text("SELECT concept_id, term_id FROM old_drafts"))))
    in_use = "origin <> 'typed' OR id IN (SELECT term_id FROM pairs WHERE NOT rejected)"
    its_terms = sa.text(f"""
        SELECT id, text, origin, {in_use} FROM terms
        WHERE side = 'target' AND project_id = (SELECT project_id FROM models WHERE id = :model)
    """)
    for model_id in connection.scalars(sa.select(lists.c.model_id).distinct()).all():
        terms = {id: rest for id, *rest in connection.execute(its_terms, {"model": model_id})}
        ids = connection.scalars(sa.select(lists.c.concept_id).filter_by(model_id=model_id)).all()
        for start in range(0, len(ids), ROWS_AT_ONCE):
            some = (
                sa.select(lists)
                .filter_by(model_id=model_id)
                .where(lists.c.concept_id.in_(ids[start:][:ROWS_AT_ONCE]))
            )
            rows = []
            for stored in connection.execute(some).all():
                lines = []
                for term_id, score, *evidence in stored.candidates:
                    text, origin, is_in_use = terms.get(term_id, (None, None, False))
                    if is_in_use:
                        lines.append([text, score, origin, term_id, *evidence])
                    elif (stored.concept_id, term_id) in own_drafts:
                        lines.append([text, score, "draft", None, *evidence])
                values = {"candidates": lines, "best_score": lines[0][1] if lines else None}
                rows.append({"model": model_id, "concept": stored.concept_id, **values})
            connection.execute(rewrite, rows)


def _statuses() -> None:
    _create(
        "statuses",
        _key("concept_id", "concepts"),
        _key("project_id", "projects"),
        _number("version"),
        *(sa.Column(name, sa.Boolean, nullable=False) for name in ("retired", "has_opinions")),
        sa.Column("state", sa.String(20), nullable=False),
        sa.Column("review", sa.String(20)),
        *(sa.Column(name, sa.Integer) for name in ("first_opinion_by", "model_id", "teaching_place")),
        sa.Column("score", sa.Double),
        primary_key=["concept_id", "project_id"],
    )
    has_past = """EXISTS (SELECT 1 FROM changes WHERE concept_id = c.id)
        OR EXISTS (SELECT 1 FROM imported_pairs WHERE concept_id = c.id)"""
    ends_with_blind_rejection = f"""coalesce((
        SELECT d.blind AND d.verdict = 'reject' FROM changes d
        WHERE d.concept_id = c.id AND d.verdict <> 'skip' AND {STANDS.format("d")} ORDER BY d.id DESC LIMIT 1
    ), false)"""
    op.execute(f"""
        INSERT INTO statuses (concept_id, project_id, retired, state, review, first_opinion_by,
            version, has_opinions, model_id, score, teaching_place)
        SELECT c.id, c.project_id, c.retired, c.state, c.review, c.first_opinion_by,
            CASE WHEN {has_past} THEN p.revision ELSE 0 END,
            c.review IS NOT NULL OR c.first_opinion_by IS NOT NULL OR {ends_with_blind_rejection},
            s.model_id, s.best_score, s.teaching_place
        FROM concepts c
        JOIN projects p ON p.id = c.project_id
        LEFT JOIN shortlists s ON s.concept_id = c.id AND s.model_id = p.live_model_id
        WHERE c.side = 'source'
    """)
    op.create_index("ix_statuses_in_file_order", "statuses", ["project_id", "retired", "state", "concept_id"])
    for column in "score", "teaching_place", "review", "first_opinion_by":
        in_queue = ["retired", "state"] if column in ("score", "teaching_place") else []
        is_set = sa.text(f"{column} IS NOT NULL")
        columns = ["project_id", *in_queue, column, "concept_id"]
        op.create_index(
            f"ix_statuses_{column}", "statuses", columns, sqlite_where=is_set, postgresql_where=is_set
        )


def _counts() -> None:
    op.add_column("projects", sa.Column("counts", sa.JSON, nullable=False, server_default="{}"))
    groups = "project_id, state, review, CASE WHEN first_opinion_by > 0 THEN 'half-done' END"
    counted = f"""SELECT count(*), {groups} FROM concepts c
        WHERE side = 'source' AND NOT retired AND {SHOWN.format("c")} GROUP BY {groups}"""
    counts: dict[int, Counter[str]] = defaultdict(Counter)
    for count, project_id, *names in op.get_bind().execute(sa.text(counted)).all():
        counts[project_id].update(dict.fromkeys(filter(None, names), count))
    projects = sa.table("projects", sa.column("id"), sa.column("counts", sa.JSON))
    for project_id, by_name in counts.items():
        op.get_bind().execute(sa.update(projects).filter_by(id=project_id).values(counts=by_name))


def _create(
    name: str,
    *columns: sa.Column[Any],
    primary_key: list[str] | None = None,
    indexed: list[str] | None = None,
) -> None:
    owners = [
        sa.ForeignKeyConstraint([each.name], [each.info["of"]], f"fk_{name}_{each.name}", ondelete="CASCADE")
        for each in columns
        if each.info
    ]
    op.create_table(
        name, *columns, *owners, sa.PrimaryKeyConstraint(*primary_key or ["id"], name=f"pk_{name}")
    )
    for column in indexed or ():
        op.create_index(f"ix_{name}_{column}", name, [column])


def _number(name: str) -> sa.Column[int]:
    return sa.Column(name, sa.Integer, nullable=False)


def _key(name: str, table: str) -> sa.Column[int]:
    """The id of a row that this one goes with."""
    return sa.Column(name, sa.Integer, nullable=False, info={"of": f"{table}.id"})
