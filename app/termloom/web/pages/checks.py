"""Checks over the dictionary."""

from fastapi import APIRouter, Response

from termloom.checks import listing
from termloom.checks.findings import Finding, Kind
from termloom.store.paging import Window
from termloom.web.access import Offset, ProjectVisit
from termloom.web.pages.auth import Reviewer
from termloom.web.pages.rendering import Flag, Text, is_fragment, render, to_project

router = APIRouter(prefix="/projects/{slug}")


@router.get("/checks")
def show_findings(
    visit: Reviewer, kind: Kind | None = None, dismissed: bool = False, offset: Offset = 0
) -> Response:
    return _render(
        visit, "checks/page.html", listing.of(visit.session, visit.project), kind, dismissed, offset
    )


@router.post("/checks")
def dismiss_or_restore(
    visit: Reviewer,
    finding: Text,
    dismiss: Flag,
    kind: Kind | None = None,
    dismissed: bool = False,
    offset: Offset = 0,
) -> Response:
    """The query says which list the reviewer is looking at."""
    changed, findings = listing.set_dismissed(visit.session, visit.project, visit.user, finding, dismiss)
    if not is_fragment(visit.request):
        return to_project(
            visit, f"/checks?{visit.request.url.query}", "Dismissed." if dismiss else "Restored."
        )
    return _render(visit, "checks/findings.html", findings, kind, dismissed, offset, changed)


def _render(
    visit: ProjectVisit,
    template: str,
    findings: listing.Findings,
    kind: Kind | None,
    dismissed: bool,
    offset: int,
    changed: Finding | None = None,
) -> Response:
    counts = findings.counts(dismissed=dismissed)
    total, size = counts[kind] if kind else sum(counts.values()), Window().limit
    # Dismissing the last page's last finding leads to the page before it.
    window = Window(min(offset, max(total - 1, 0) // size * size))
    return render(
        visit,
        template,
        findings=findings,
        counts=counts,
        page=findings.page(window, kind, dismissed=dismissed),
        kind=kind,
        dismissed=dismissed,
        changed=changed,
        has_model_opinion=listing.has_model_opinion(visit.session, visit.project),
    )
