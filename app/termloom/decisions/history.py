"""Read all that has been said about source concepts: their changes and their imported pairs."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TypeGuard

from sqlalchemy import bindparam, func, select
from sqlalchemy.orm import Session

from termloom.decisions import log
from termloom.decisions.replay import Event, Fact, Outcome, replay
from termloom.store import (
    Change,
    Concept,
    Decision,
    DetailKind,
    Edit,
    Import,
    ImportedPair,
    Operation,
    Project,
    Returned,
    Status,
    StoredDetail,
    Term,
    User,
    Verdict,
)
from termloom.store.visibility import WITH_PENDING

_IS_RETIRED = Term.retired | Concept.retired
_CHANGES = (
    select(Change, _IS_RETIRED)
    .outerjoin(Term, Term.id == Change.term_id)
    .outerjoin(Concept, Concept.id == Term.concept_id)
    # The sum keeps SQLite from the project's index, which would have it read the whole log.
    .where(Change.project_id + 0 == bindparam("project"), Change.concept_id.in_(bindparam("concepts")))
    .order_by(Change.revision, Change.id)
)
_FACTS = (
    select(ImportedPair.concept_id, _IS_RETIRED, Term.id, Import.id)
    .add_columns(func.coalesce(ImportedPair.known_since, Import.revision, 0))
    .join(Import, Import.id == ImportedPair.import_id)
    .join(Term, Term.id == ImportedPair.term_id)
    .join(Concept, Concept.id == Term.concept_id)
    .where(
        ImportedPair.project_id == bindparam("project"), ImportedPair.concept_id.in_(bindparam("concepts"))
    )
    .order_by(ImportedPair.id)
)
_RELABELLING = select(Edit.id).where(
    Edit.concept_id == bindparam("concept"), Edit.operation == Operation.RELABELLED
)
_NOT_TO_TRANSLATE = select(StoredDetail.concept_id).where(
    StoredDetail.concept_id.in_(bindparam("concepts")),
    StoredDetail.kind == DetailKind.DO_NOT_TRANSLATE,
    ~StoredDetail.removed,
)


@dataclass(frozen=True)
class History:
    """Of one concept in one project, oldest first."""

    changes: list[Change] = field(default_factory=list)
    facts: list[Fact] = field(default_factory=list)
    # The ids of the target terms named here that are retired. Nothing said about them counts meanwhile.
    retired: set[int] = field(default_factory=set)
    do_not_translate: bool = False

    def outcome(self) -> Outcome:
        outcome = self._replay(self.events)
        if self.do_not_translate:
            outcome.leave_untranslated()
        return outcome

    def after(self, undos: Sequence[Change]) -> "History":
        """As it would be with these entries added."""
        return replace(self, changes=[*self.changes, *undos])

    @cached_property
    def relabelling(self) -> Edit | None:
        """The last release that changed the preferred term."""
        return next((each for each in reversed(self._standing) if _relabels(each)), None)

    @cached_property
    def events(self) -> list[Event]:
        """What is in force: nothing that was undone, or said about another text."""
        return self._events_between(self.relabelling.revision if self.relabelling else 0, None)

    @property
    def decisions(self) -> list[Decision]:
        return [event for event in self.events if isinstance(event, Decision)]

    def since(self, revision: int) -> list[Event]:
        """What has come after this revision and still stands, skips aside."""
        later = (event for event in self.events if event.revision > revision)
        return [each for each in later if not (isinstance(each, Decision) and each.verdict is Verdict.SKIP)]

    def was_skipped_by(self, user: User) -> bool:
        return any((each.user_id, each.verdict) == (user.id, Verdict.SKIP) for each in self.decisions)

    def has_returned(self) -> bool:
        return any(isinstance(event, Returned) for event in self.events)

    def retired_translations(self) -> list[int]:
        """The ids of those that the concept lost because a release or a person retired them."""
        if not self.retired:
            return []
        return [id for id in replay(self.events).result.approved if id in self.retired]

    def former_translations(self) -> list[int]:
        """The ids of those that it had until a release changed its preferred term."""
        if self.relabelling is None:
            return []
        return list(self._replay(self._events_between(0, self.relabelling.revision)).result.approved)

    @cached_property
    def _standing(self) -> list[Change]:
        return log.standing(self.changes)

    def _events_between(self, start: int, end: int | None) -> list[Event]:
        if not self.changes:
            return sorted(self.facts, key=lambda fact: fact.revision)
        # While a release that was later taken back was in force, the concept had its text only by mistake.
        revisions = {change.id: change.revision for change in self.changes}
        mistaken = [
            range(revisions[each.undoes_id], each.revision)
            for each in self.changes
            if each.undoes_id and _relabels(each)
        ]
        events: list[Event] = [
            change
            for change in self._standing
            if isinstance(change, Decision | Returned | Edit)
            and (not isinstance(change, Edit) or change.operation.concerns_a_pair)
            and not any(change.revision in span for span in mistaken)
        ]
        within = (
            e for e in [*events, *self.facts] if start <= e.revision and not (end and e.revision >= end)
        )
        return sorted(within, key=lambda event: event.revision)

    def _replay(self, events: Sequence[Event]) -> Outcome:
        return replay(event for event in events if event.term_id not in self.retired)


def of(session: Session, status: Status) -> History:
    """Most terms in a queue have no history, and their version says so without a query."""
    if not status.version:
        return History()
    return of_many(session, status.project_id, [status.concept_id])[status.concept_id]


def of_many(
    session: Session, project_id: int, concept_ids: Collection[int], *, pending: bool = False
) -> dict[int, History]:
    """With `pending`, for concepts that a running import has made and still hides."""
    histories: dict[int, History] = defaultdict(History)
    which, options = {"project": project_id, "concepts": list(concept_ids)}, WITH_PENDING if pending else {}
    for change, is_retired in () if pending else session.execute(_CHANGES, which):
        history = histories[change.concept_id or 0]
        history.changes.append(change)
        if is_retired and change.term_id:
            history.retired.add(change.term_id)
    for concept_id, is_retired, *columns in session.execute(_FACTS, which, execution_options=options):
        histories[concept_id].facts.append(fact := Fact(*columns))
        if is_retired:
            histories[concept_id].retired.add(fact.term_id)
    for concept_id in session.scalars(_NOT_TO_TRANSLATE, which, execution_options=options):
        histories[concept_id] = replace(histories[concept_id], do_not_translate=True)
    return histories


def former_translations(session: Session, status: Status) -> list[int]:
    """As `History.former_translations`. Few concepts have any, and one statement tells."""
    was_relabelled = session.scalar(_RELABELLING, {"concept": status.concept_id})
    return of(session, status).former_translations() if was_relabelled else []


def status_of(session: Session, project: Project, concept: Concept) -> Status:
    """The concept is one of the source lexicon."""
    return session.get_one(Status, (concept.id, project.id))


def _relabels(change: Change) -> TypeGuard[Edit]:
    return isinstance(change, Edit) and change.operation is Operation.RELABELLED
