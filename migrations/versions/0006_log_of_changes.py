"""One log of changes, in place of decisions, edits and amendments

Decisions keep their ids. All else is put in order among them: an import by the newest decision at its time,
and an edit by the clock. Revisions are then numbered afresh, one for each action.
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime
from itertools import accumulate, count, groupby
from typing import Any, NamedTuple

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"

Entry = dict[str, Any]
Row = sa.Row[*tuple[Any, ...]]

EDITS = {
    "added": "added",
    "added the synonym": "added",
    "changed the definition": "defined",
    "corrected": "corrected",
    "retired": "retired",
    "restored": "restored",
}
AMENDED_TEXTS = {"own_id": "identified", "definition": "defined", "origin": "listed", "label": "relabelled"}
# For false, and for true.
AMENDED_FLAGS = {"retired": ("restored", "retired"), "preferred": ("demoted", "promoted")}
TAKEN_BACK = "label taken back"


class EarlierAction(NamedTuple):
    after_decision_id: int
    at: datetime
    entries: list[Entry]
    is_decision: bool = False


def upgrade() -> None:
    changes, connection = _create_table(), op.get_bind()
    old = sa.MetaData()
    old.reflect(connection, only=["decisions", "edits", "amendments", "imports", "jobs", "pairs"])
    new_ids = count((connection.scalar(sa.text("SELECT max(id) FROM decisions")) or 0) + 1)
    blank = dict.fromkeys(changes.c.keys()) | {"blind": False, "proposed": False, "ruling": False}
    for project in connection.execute(sa.select(old.tables["projects"])).all():
        actions = _Past(connection, old, project.id, new_ids).actions()
        rows = [
            blank | {"project_id": project.id, "revision": number, "created_at": action.at} | entry
            for number, action in enumerate(actions, 1)
            for entry in action.entries
        ]
        if rows:
            connection.execute(sa.insert(changes), rows)
        _renumber(connection, old, project, rows)
    if connection.dialect.name == "postgresql":
        op.execute("SELECT setval(pg_get_serial_sequence('changes', 'id'), max(id)) FROM changes")
    for table in "decisions", "edits", "amendments":
        op.drop_table(table)
    op.drop_column("jobs", "last_decision_id")


class _Past:
    """One project's history, as the old tables have it."""

    def __init__(
        self, connection: sa.Connection, old: sa.MetaData, project_id: int, ids: Iterator[int]
    ) -> None:
        self.connection, self.tables, self.project_id, self.ids = connection, old.tables, project_id, ids
        self.decisions = self._rows("decisions")
        self.clock = list(accumulate((decision.created_at for decision in self.decisions), max))
        self.terms = {term.id: term for term in self._rows("terms")}

    def actions(self) -> list[EarlierAction]:
        actions = [*self._decisions(), *self._returns(), *self._edits(), *self._imports()]
        return sorted(
            actions, key=lambda action: (action.after_decision_id, not action.is_decision, action.at)
        )

    def _decisions(self) -> Iterator[EarlierAction]:
        for _, group in groupby(self.decisions, lambda d: (d.bulk_id, d.verdict) if d.bulk_id else d.id):
            entries: list[Entry] = [dict(decision._mapping) | {"kind": "decision"} for decision in group]
            for entry in entries:
                passed_over = entry.pop("passed_over") or ()
                entry["shown"] = [self.terms[id].text for id in passed_over if id in self.terms] or None
            yield EarlierAction(entries[0]["id"], entries[0]["created_at"], entries, is_decision=True)

    def _returns(self) -> Iterator[EarlierAction]:
        times = {decision.id: decision.created_at for decision in self.decisions}
        for concept in self._rows("concepts"):
            if after := concept.returned_after:
                yield EarlierAction(after, times[after], [self._entry("return", concept_id=concept.id)])

    def _edits(self) -> Iterator[EarlierAction]:
        edits, concepts = self.tables["edits"], self.tables["concepts"]
        own = sa.select(edits).join(concepts).where(concepts.c.project_id == self.project_id)
        spelt = {(term.concept_id, term.text): term for term in self.terms.values()}
        actions = []
        # Newest first, so that a term is known by its earlier spelling when an earlier edit names it.
        for edit in self.connection.execute(own.order_by(edits.c.id.desc())).all():
            term_id, term = edit.corrected_term_id, spelt.get((edit.concept_id, edit.after))
            if term_id:
                spelt[edit.concept_id, edit.before] = self.terms[term_id]
            elif term and not term.preferred and edit.action != "changed the definition":
                term_id = term.id
            values = {name: edit._mapping[name] for name in ("concept_id", "user_id", "before", "after")}
            entry = self._entry("edit", operation=EDITS[edit.action], term_id=term_id, **values)
            actions.append(EarlierAction(self._newest_decision_at(edit.created_at), edit.created_at, [entry]))
        return reversed(actions)

    def _imports(self) -> Iterator[EarlierAction]:
        amendments, pairs = self.tables["amendments"], self.tables["pairs"]
        jobs = {job.id: job for job in self._rows("jobs")}
        for upload in self._rows("imports"):
            if upload.role not in ("source", "target", "seed") or not (
                upload.revision or upload.taken_back_at
            ):
                continue
            its = sa.select(amendments).filter_by(import_id=upload.id).order_by(amendments.c.id)
            amended, job = self.connection.execute(its).all(), jobs[upload.job_id]
            paired = sa.select(sa.func.max(pairs.c.after_decision_id)).filter_by(import_id=upload.id)
            after = max(
                job.last_decision_id,
                self.connection.scalar(paired) or 0,
                *(each.after_decision_id for each in amended),
            )
            entries = [self._entry("import", import_id=upload.id), *map(self._amendment, amended)]
            yield EarlierAction(after, job.finished_at or upload.created_at, entries)
            if at := upload.taken_back_at:
                ended = [each.after for each in amended if each.field == TAKEN_BACK]
                undos = [entry | {"id": next(self.ids), "undoes_id": entry["id"]} for entry in entries]
                yield EarlierAction(
                    max(after, ended[0] if ended else self._newest_decision_at(at)), at, undos
                )

    def _amendment(self, row: Row) -> Entry:
        entry = self._entry("edit", import_id=row.import_id, concept_id=row.concept_id, term_id=row.term_id)
        if row.field == TAKEN_BACK:
            return entry | {"operation": "relabelled"}
        if row.field in AMENDED_FLAGS:
            text = self.terms[row.term_id].text if row.term_id else None
            return entry | {"operation": AMENDED_FLAGS[row.field][bool(row.after)], "after": text}
        return entry | {"operation": AMENDED_TEXTS[row.field], "before": row.before, "after": row.after}

    def _entry(self, kind: str, **values: Any) -> Entry:
        return {"id": next(self.ids), "kind": kind, **values}

    def _newest_decision_at(self, moment: datetime) -> int:
        earlier = bisect_right(self.clock, moment)
        return int(self.decisions[earlier - 1].id) if earlier else 0

    def _rows(self, name: str) -> Sequence[Row]:
        table = self.tables[name]
        return self.connection.execute(
            sa.select(table).filter_by(project_id=self.project_id).order_by("id")
        ).all()


def _renumber(connection: sa.Connection, old: sa.MetaData, project: Row, rows: Sequence[Entry]) -> None:
    """Give the project, its imports and its jobs their places in the new numbering."""
    projects, imports, jobs = (old.tables[name] for name in ("projects", "imports", "jobs"))
    of_decision, of_import = defaultdict(int), {}
    for row in rows:
        if row["kind"] == "decision":
            of_decision[row["id"]] = row["revision"]
        elif row["kind"] == "import" and not row["undoes_id"]:
            of_import[row["import_id"]] = row["revision"]
    # One more, for what the log does not hold, such as a change of method that still awaits its training.
    latest = (rows[-1]["revision"] if rows else 0) + bool(project.revision)

    shown = sa.select(imports).filter_by(project_id=project.id).where(imports.c.revision.is_not(None))
    uploads = connection.execute(shown).all()
    last_trained = 0
    for job in connection.execute(sa.select(jobs).filter_by(project_id=project.id)).all():
        seen = [of_import.get(upload.id, 0) for upload in uploads if upload.revision <= job.revision]
        number = (
            latest if job.revision == project.revision else max([of_decision[job.last_decision_id], *seen])
        )
        connection.execute(sa.update(jobs).filter_by(id=job.id).values(revision=number))
        if job.kind == "train" and not job.chosen_model_id:
            last_trained = max(last_trained, job.revision)
    for upload in uploads:
        connection.execute(
            sa.update(imports).filter_by(id=upload.id).values(revision=of_import.get(upload.id, 0))
        )
    major = latest if project.major_revision > last_trained else 0
    connection.execute(
        sa.update(projects).filter_by(id=project.id).values(revision=latest, major_revision=major)
    )


def _create_table() -> sa.Table:
    def optional(kind: Any, *names: str) -> list[sa.Column[Any]]:
        return [sa.Column(name, kind) for name in names]

    table = op.create_table(
        "changes",
        *(sa.Column(name, sa.Integer, nullable=False) for name in ("id", "project_id", "revision")),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("created_at", sa.DateTime, nullable=False),
        *optional(sa.Integer, "concept_id", "term_id", "user_id", "import_id", "undoes_id"),
        *optional(sa.Integer, "bulk_id", "model_id", "rank"),
        *optional(sa.String(20), "verdict", "operation"),
        *(sa.Column(name, sa.Boolean, nullable=False) for name in ("blind", "proposed", "ruling")),
        *optional(sa.Text, "submission", "source_text", "target_text", "before", "after"),
        sa.Column("shown", sa.JSON(none_as_null=True)),
        sa.PrimaryKeyConstraint("id", name="pk_changes"),
        sa.ForeignKeyConstraint(["project_id"], ["projects.id"], "fk_changes_project_id", ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["import_id"], ["imports.id"], "fk_changes_import_id", ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["user_id"], ["users.id"], "fk_changes_user_id"),
        sa.UniqueConstraint("user_id", "submission", name="uq_changes_user_id_submission"),
        sqlite_autoincrement=True,
    )
    singly = [[name] for name in ("concept_id", "term_id", "import_id", "undoes_id", "bulk_id")]
    for columns in [*singly, ["project_id", "revision"], ["project_id", "user_id", "id"]]:
        op.create_index(f"ix_changes_{'_'.join(columns)}", "changes", columns)
    return table
