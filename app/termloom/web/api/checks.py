"""Checks over the dictionary."""

from datetime import datetime

from fastapi import APIRouter
from pydantic import BaseModel, Field

from termloom.checks import listing
from termloom.checks.findings import CheckedPair, Finding, Kind
from termloom.store import Side
from termloom.web.api.auth import Reviewer
from termloom.web.api.schemas import Listing, Paging, Resource

router = APIRouter(prefix="/projects/{slug}")


class DoubtOut(Resource):
    probability: float = Field(description="Of this pair, from a model that was not told it.")
    rival: str = Field(description="The target that the model would prefer.")
    rival_probability: float


class FoundPair(BaseModel):
    id: str = Field(description="The source concept.")
    source: str
    target: str
    bulk: bool
    doubt: DoubtOut | None


class CodesOut(BaseModel):
    source: list[str] = Field(description="What only the source has.")
    target: list[str]


class SpellingsOut(BaseModel):
    side: Side
    pairs: dict[str, int] = Field(description="How many pairs have each spelling, the commonest first.")


class FindingOut(BaseModel):
    id: str = Field(description="It stays the same for as long as the texts do.")
    kind: Kind
    pairs: list[FoundPair] = Field(description="For a spelling, those that differ from the commonest one.")
    codes: CodesOut | None = Field(None, description="For `codes` and `opposites`, the parts at odds.")
    reason: str | None = Field(None, examples=["Units differ"])
    spellings: SpellingsOut | None = None
    dismissed_by: str | None = None
    dismissed_at: datetime | None = None


class FindingsOut(Listing[FindingOut]):
    counts: dict[Kind, int] = Field(description="Of every kind, whichever was asked for.")
    pairs_checked: int


@router.get("/checks")
def list_findings(
    visit: Reviewer, window: Paging, kind: Kind | None = None, dismissed: bool = False
) -> FindingsOut:
    """What the checks find among the approved pairs, the most serious first."""
    findings = listing.of(visit.session, visit.project)
    page = findings.page(window, kind, dismissed=dismissed)
    ids = listing.public_ids(visit.session, page.items)
    return FindingsOut(
        items=[_show(finding, findings, ids) for finding in page.items],
        total=page.total,
        offset=page.offset,
        limit=page.limit,
        counts=findings.counts(dismissed=dismissed),
        pairs_checked=findings.pairs_checked,
    )


@router.put("/checks/{finding_id}/dismissal", status_code=204)
def dismiss_finding(visit: Reviewer, finding_id: str) -> None:
    """Say that it is no mistake. This outlasts retraining, and lapses if the finding's texts change."""
    listing.set_dismissed(visit.session, visit.project, visit.user, finding_id, True)


@router.delete("/checks/{finding_id}/dismissal", status_code=204)
def restore_finding(visit: Reviewer, finding_id: str) -> None:
    listing.set_dismissed(visit.session, visit.project, visit.user, finding_id, False)


def _show(finding: Finding, findings: listing.Findings, ids: dict[int, str]) -> FindingOut:
    def pair(entry: CheckedPair) -> FoundPair:
        doubt = DoubtOut.model_validate(finding.doubts[entry]) if entry in finding.doubts else None
        return FoundPair(
            id=ids[entry.source_id], source=entry.source, target=entry.target, bulk=entry.bulk, doubt=doubt
        )

    shown = FindingOut(id=finding.id, kind=finding.kind, pairs=[pair(entry) for entry in finding.entries])
    if found := finding.contradiction:
        shown.codes = CodesOut(source=found.source_parts, target=found.target_parts)
        shown.reason = found.reason
    if finding.spellings:
        counts = {spelling.word: len(spelling.entries) for spelling in finding.spellings}
        shown.spellings = SpellingsOut(side=finding.side, pairs=counts)
    if dismissal := findings.dismissals.get(finding.id):
        shown.dismissed_by, shown.dismissed_at = dismissal.user.name, dismissal.created_at
    return shown
