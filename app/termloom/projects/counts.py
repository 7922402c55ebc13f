"""How many source concepts are in each state and review pile. The counts are stored with the project."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from termloom.store import Concept, Import, Project, Review, State, Status
from termloom.store.tables.dictionary import UNFINISHED_STATES
from termloom.store.visibility import WITH_PENDING

HALF_DONE = "half-done"


@dataclass(frozen=True)
class Counts:
    by_name: Mapping[str, int]

    def named(self, name: str) -> int:
        """For a state, a reason for review, or `HALF_DONE`."""
        return self.by_name.get(name, 0)

    @property
    def by_state(self) -> dict[State, int]:
        return {state: self.named(state) for state in State}

    @property
    def total(self) -> int:
        return sum(self.by_state.values())

    @property
    def done(self) -> int:
        return self.total - sum(self.named(state) for state in UNFINISHED_STATES)

    @property
    def to_review(self) -> int:
        """Translated terms too, where a change to them is proposed."""
        return sum(self.named(review) for review in Review)


def of(project: Project) -> Counts:
    return Counts(project.counts)


def names_of(
    retired: bool, state: State, review: Review | None, first_opinion_by: int | None
) -> Iterator[str]:
    """The counts that a concept of this status is in."""
    if not retired:
        yield from filter(None, (state, review, HALF_DONE if first_opinion_by else None))


def add(project: Project, differences: Counter[str]) -> None:
    """The caller holds the project's lock."""
    counts = Counter(project.counts)
    counts.update(differences)
    project.counts = {str(name): count for name, count in counts.items() if count}


def of_concepts_from(session: Session, project: Project, upload: Import) -> Counter[str]:
    """To add in the commit that shows an import's own concepts, or take off in one that hides them."""
    columns = Status.retired, Status.state, Status.review, Status.first_opinion_by
    groups = select(func.count(), *columns).join(Status.concept).group_by(*columns)
    groups = groups.where(Status.project_id == project.id, Concept.import_id == upload.id)
    differences: Counter[str] = Counter()
    for count, retired, state, review, first_opinion_by in session.execute(
        groups, execution_options=WITH_PENDING
    ):
        names = names_of(retired, state, review, first_opinion_by)
        differences.update(dict.fromkeys(names, count))
    return differences
