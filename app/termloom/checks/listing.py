"""A project's findings, and which of them reviewers have dismissed."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from sqlalchemy import select
from sqlalchemy.orm import Session, aliased

from termloom import projects
from termloom.checks import contradictions, rules
from termloom.checks.findings import CheckedPair, Finding, Kind
from termloom.errors import NotFound
from termloom.store import Concept, Pair, Project, Term, TrainedModel, User
from termloom.store.paging import Page, Window, page_of_list
from termloom.store.tables.findings import Dismissal, DoubtedPair
from termloom_models.model import Doubt


@dataclass(frozen=True)
class Findings:
    """Attributes:
    all: Dismissed ones too, the most serious first.
    dismissals: By the finding's id.
    """

    pairs_checked: int
    all: list[Finding]
    dismissals: dict[str, Dismissal]

    def chosen(self, kind: Kind | None = None, *, dismissed: bool = False) -> list[Finding]:
        return [f for f in self.all if kind in (None, f.kind) and (f.id in self.dismissals) == dismissed]

    def counts(self, *, dismissed: bool = False) -> dict[Kind, int]:
        counted = Counter(finding.kind for finding in self.chosen(dismissed=dismissed))
        return {kind: counted[kind] for kind in Kind}

    def page(self, window: Window, kind: Kind | None = None, *, dismissed: bool = False) -> Page[Finding]:
        chosen = self.chosen(kind, dismissed=dismissed)
        return page_of_list(chosen, window)


def of(session: Session, project: Project) -> Findings:
    entries = _entries(session, project)
    columns = (getattr(DoubtedPair, name) for name in Doubt._fields)
    doubts = session.execute(select(*columns).filter_by(project_id=project.id).order_by(DoubtedPair.id))
    found = rules.check(contradictions.finder_of(session, project), entries, [Doubt(*row) for row in doubts])
    return Findings(len(entries), found, _dismissals(session, project))


def set_dismissed(
    session: Session, project: Project, user: User, finding_id: str, dismissed: bool
) -> tuple[Finding, Findings]:
    """Dismiss or restore a finding; doing so twice is harmless. Returns it, and all as they now stand."""
    findings = of(session, project)
    finding = next((each for each in findings.all if each.id == finding_id), None)
    if finding is None:
        raise NotFound("There is no such finding. Its pairs may have been changed since it was listed.")
    projects.lock_for_change(session, project)
    dismissal = session.scalar(select(Dismissal).filter_by(project_id=project.id, finding_id=finding_id))
    if dismissed and not dismissal:
        session.add(Dismissal(project_id=project.id, finding_id=finding_id, user_id=user.id))
    elif dismissal and not dismissed:
        session.delete(dismissal)
    session.commit()
    return finding, Findings(findings.pairs_checked, findings.all, _dismissals(session, project))


def has_model_opinion(session: Session, project: Project) -> bool:
    """Whether the newest run could have doubts, which takes scores that are probabilities."""
    newest = session.scalar(
        select(TrainedModel).filter_by(project_id=project.id).order_by(TrainedModel.id.desc()).limit(1)
    )
    return newest is not None and newest.calibrated


def public_ids(session: Session, findings: Iterable[Finding]) -> dict[int, str]:
    """Of the source concepts in these findings, by row id."""
    ids = {entry.source_id for finding in findings for entry in finding.entries}
    return {c.id: c.public_id for c in session.scalars(select(Concept).where(Concept.id.in_(ids)))}


def _entries(session: Session, project: Project) -> list[CheckedPair]:
    source, target = aliased(Term), aliased(Term)
    rows = session.execute(
        select(source.text, target.text, Pair.concept_id, target.concept_id, Pair.bulk)
        .select_from(Pair)
        .join(target, target.id == Pair.term_id)
        .join(Concept, Concept.id == Pair.concept_id)
        .join(source, source.concept_id == Pair.concept_id)
        .where(Pair.project_id == project.id, Pair.approved, source.preferred, ~Concept.retired)
        .order_by(Pair.concept_id, Pair.place)
    )
    return list(map(CheckedPair._make, rows))


def _dismissals(session: Session, project: Project) -> dict[str, Dismissal]:
    return {
        row.finding_id: row for row in session.scalars(select(Dismissal).filter_by(project_id=project.id))
    }
