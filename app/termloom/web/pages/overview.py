"""A project's first page: what it holds, and what to do next."""

from collections.abc import Sequence
from dataclasses import dataclass
from operator import attrgetter
from typing import Literal, Self

from fastapi import APIRouter, Response

from termloom.accounts import members, permissions
from termloom.accounts.permissions import Action
from termloom.imports import uploads
from termloom.lexicon import corpora, lookup
from termloom.projects import counts
from termloom.projects.counts import Counts
from termloom.store import FileRole, Import, Job, JobKind, Project, Side, State, TrainedModel
from termloom.store.paging import Window, length_of, page_of
from termloom.training import schedule
from termloom.web.access import ProjectVisit
from termloom.web.pages.auth import Viewer
from termloom.web.pages.rendering import render

IMPORTS_SHOWN = 50

NextStep = Literal[
    "wait",
    "check-file",
    "extract-pairs",
    "extract",
    "upload",
    "type",
    "mend-training",
    "translate",
    "review",
    "export",
]

router = APIRouter()


@router.get("/projects/{slug}")
def overview(visit: Viewer) -> Response:
    return render(visit, "overview.html", overview=Overview.of(visit))


@dataclass(frozen=True)
class Overview:
    """The project as one visitor finds it. They can do no work in one that is archived."""

    manages: bool
    annotates: bool
    reviews: bool
    # The project and those of its siblings that they may see, oldest first.
    termbase: Sequence[Project]
    progress: Counts
    sizes: dict[Side, int]
    empty_side: Side | None
    imports: Sequence[Import]
    corpus_roles: set[FileRole]
    segments: int
    has_team: bool
    job: Job | None
    last_run: Job | None
    model: TrainedModel | None
    awaits_model: bool
    drafts: bool

    @classmethod
    def of(cls, visit: ProjectVisit) -> Self:
        session, project = visit.session, visit.project
        texts = corpora.listing(session, project)
        return cls(
            manages=visit.may_now(Action.MANAGE),
            annotates=visit.may_now(Action.ANNOTATE),
            reviews=visit.may_now(Action.REVIEW),
            termbase=sorted(permissions.visible_termbase(session, visit.user, project), key=attrgetter("id")),
            progress=counts.of(project),
            sizes={side: lookup.size(session, project, side) for side in Side},
            empty_side=next(iter(schedule.empty_sides(session, project)), None),
            imports=page_of(session, uploads.listing(project), Window(0, IMPORTS_SHOWN)).items,
            corpus_roles={file.role for file in texts},
            segments=sum(file.size for file in texts if file.role is FileRole.MEMORY),
            has_team=length_of(session, members.listing(project)) > 0,
            job=schedule.current_job(session, project),
            last_run=schedule.latest_run(session, project),
            model=visit.live_model,
            awaits_model=schedule.awaits_first_model(session, project),
            drafts=project.settings.drafts,
        )

    @property
    def next_step(self) -> NextStep:
        # While a team works, updates come every minute, and nobody has to wait for one.
        if self.job and not self.job.is_update:
            return "wait"
        if self.unchecked_file:
            return "check-file"
        if side := self.empty_side:
            if self.manages and self.segments:
                return "extract-pairs"
            if self.manages and FileRole.corpus_of(side) in self.corpus_roles:
                return "extract"
            return "upload" if side is Side.SOURCE else "type"
        if self.last_run and self.last_run.error:
            return "mend-training"
        if self.open_terms:
            return "translate"
        return "review" if self.progress.to_review else "export"

    @property
    def is_about_to_change(self) -> bool:
        """The first training is queued only a moment after its import has ended."""
        return self.job is not None or (self.awaits_model and self.next_step == "translate")

    @property
    def unchecked_file(self) -> Import | None:
        """The first upload whose preview was left without an answer."""
        return next((each for each in reversed(self.imports) if self.manages and not each.job), None)

    @property
    def terms_left(self) -> int:
        return self.progress.total - self.progress.done

    @property
    def open_terms(self) -> int:
        return self.progress.named(State.OPEN)

    @property
    def offers_reviewing(self) -> bool:
        return self.reviews and self.next_step == "review"

    @property
    def offers_inviting(self) -> bool:
        return self.manages and self.empty_side is not Side.SOURCE and not self.has_team

    @property
    def offers_export(self) -> bool:
        return self.progress.done > 0 and not (self.job and self.job.kind is JobKind.IMPORT)

    @property
    def offers_annotating(self) -> bool:
        return self.annotates and not self.awaits_model and self.open_terms > 0

    @property
    def needs_target_lexicon(self) -> bool:
        """A seed list alone brings some target terms, but too few to find the other translations among."""
        uploaded = any(
            each.role is FileRole.TARGET and each.job and not each.taken_back_at for each in self.imports
        )
        too_few = self.progress.done > 0 and self.sizes[Side.TARGET] < self.terms_left
        return self.manages and too_few and not (uploaded or self.drafts or self.segments)
