"""The one writer of pairs, statuses and counts. It replays each concept's history, and stores the outcome.

Nothing in the log is ever changed, so undo, retirement and take-backs need no logic of their own.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Any

from sqlalchemy import Integer, bindparam, delete, exists, false, func, insert, literal, select, union, update
from sqlalchemy.orm import Session

from termloom.decisions import history
from termloom.decisions.replay import Fact, Result
from termloom.projects import counts
from termloom.store import Concept, Decision, ImportedPair, Pair, Project, State, Status, Term
from termloom.store.batches import in_batches
from termloom.store.postgres import refresh_statistics
from termloom.store.visibility import WITH_PENDING

_STORED = (
    select(Concept.id, Concept.retired, Status.version)
    .add_columns(Status.retired, Status.state, Status.review, Status.first_opinion_by)
    .outerjoin(Status, (Status.concept_id == Concept.id) & (Status.project_id == bindparam("project")))
    .where(Concept.id.in_(bindparam("concepts")), Concept.lexicon_id + 0 == bindparam("lexicon"))
)
_AS_OPEN = select(
    Concept.id,
    bindparam("project", type_=Integer),
    literal(0),
    Concept.retired,
    literal(State.OPEN.value),
    false(),
)
_OPEN_COLUMNS = "concept_id", "project_id", "version", "retired", "state", "has_opinions"
_OPEN = insert(Status).from_select(
    _OPEN_COLUMNS,
    _AS_OPEN.where(
        Concept.id.in_(bindparam("concepts")), Concept.lexicon_id + 0 == bindparam("lexicon")
    ).where(~exists().where(Status.concept_id == Concept.id, Status.project_id == bindparam("project"))),
)
_ADD_STATUSES, _ADD_PAIRS = insert(Status), insert(Pair)
_CHANGE_STATUSES = update(Status).filter_by(concept_id=bindparam("concept"), project_id=bindparam("project"))
_REMOVE_PAIRS = delete(Pair).filter_by(concept_id=bindparam("concept"), project_id=bindparam("project"))


def apply(
    session: Session, project: Project, concept_ids: Iterable[int], *, pending: bool = False
) -> dict[int, history.History]:
    """Bring these concepts up to date. The caller holds the project's lock, and commits.

    Target concepts are passed over. `pending` is for concepts that a running import has made and still
    hides: they are counted when it commits. Returns the histories of the last batch, by concept id.
    """
    session.flush()
    histories = {}
    for batch in in_batches(sorted(set(concept_ids))):
        histories = history.of_many(session, project.id, batch, pending=pending)
        if pending:
            _open(session, project, [id for id in batch if id not in histories])
            batch = [id for id in batch if id in histories]
        if batch:
            _store(session, project, batch, histories, pending)
    for row in session:
        if isinstance(row, Status | Pair):
            session.expire(row)
    return histories


def open_all(session: Session, project: Project) -> None:
    """For a new project on a lexicon that is there already. Hidden concepts count once they are shown."""
    in_lexicon = Concept.lexicon_id == project.source_lexicon_id
    opening = insert(Status).from_select(_OPEN_COLUMNS, _AS_OPEN.where(in_lexicon))
    session.connection().execute(opening, {"project": project.id})
    in_use = session.scalars(select(func.count(Concept.id)).where(in_lexicon, ~Concept.retired)).one()
    counts.add(project, Counter({State.OPEN: in_use}))
    refresh_statistics(session.connection(), Status)


def sources_of(session: Session, project: Project, target_concept_ids: Collection[int]) -> set[int]:
    """The ids of the source concepts whose history names a term of one of these."""
    found: set[int] = set()
    for batch in in_batches(target_concept_ids):
        terms = select(Term.id).where(
            Term.concept_id.in_(batch), Term.lexicon_id + 0 == project.target_lexicon_id
        )
        named = (
            select(table.concept_id).where(table.term_id.in_(terms)) for table in (ImportedPair, Decision)
        )
        found.update(session.scalars(union(*named)))
    return found


def _open(session: Session, project: Project, ids: Sequence[int]) -> None:
    """For new concepts without a history, which a lexicon brings by the hundred thousand: one statement."""
    if ids:
        which = {"project": project.id, "lexicon": project.source_lexicon_id, "concepts": ids}
        session.connection().execute(_OPEN, which)


def _store(
    session: Session,
    project: Project,
    ids: Sequence[int],
    histories: dict[int, history.History],
    pending: bool,
) -> None:
    which = {"project": project.id, "lexicon": project.source_lexicon_id, "concepts": ids}
    added, changed, emptied = [], [], []
    pairs: list[dict[str, Any]] = []
    differences: Counter[str] = Counter()
    stored = session.execute(_STORED, which, execution_options=WITH_PENDING if pending else {}).all()
    for concept_id, retired, version, *before in stored:
        told = histories[concept_id]
        outcome = told.outcome()
        status = {
            "retired": retired,
            "state": outcome.state,
            "review": outcome.review,
            "first_opinion_by": outcome.first_opinion_by,
        }
        differences.update(counts.names_of(**status))
        status["has_opinions"] = bool(outcome.held)
        # A running import has no revision yet, and its own will be a later one.
        has_history = version or told.changes or told.facts or told.do_not_translate
        status["version"] = project.revision + pending if has_history else 0
        key = {"concept_id": concept_id, "project_id": project.id}
        pairs += (key | pair for pair in _pairs(outcome.result))
        if version is None:
            added.append(key | status)
            continue
        differences.subtract(counts.names_of(*before))
        where = {"concept": concept_id, "project": project.id}
        changed.append(where | status)
        if version:
            emptied.append(where)
    writes = (
        (_ADD_STATUSES, added),
        (_CHANGE_STATUSES, changed),
        (_REMOVE_PAIRS, emptied),
        (_ADD_PAIRS, pairs),
    )
    for statement, rows in writes:
        if rows:
            session.connection().execute(statement, rows)
    if not pending:
        counts.add(project, differences)


def _pairs(result: Result) -> Iterator[dict[str, Any]]:
    sources, preferred, relations = result.in_force | result.rejected, result.preferred, result.relations
    for place, term_id in enumerate(sorted(sources, key=lambda term_id: term_id != preferred)):
        source = sources[term_id]
        yield {
            "term_id": term_id,
            "place": place,
            "approved": term_id in result.approved,
            "rejected": term_id in result.rejected,
            "preferred": term_id == preferred,
            "relation": relations.get(term_id),
            "bulk": result.is_bulk(term_id),
            "decision_id": None if isinstance(source, Fact) else source.id,
            "import_id": source.import_id if isinstance(source, Fact) else None,
        }
