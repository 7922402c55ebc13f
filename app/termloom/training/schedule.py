"""When a project trains: after an import, after enough decisions, after a while, and on demand."""

from datetime import timedelta

from sqlalchemy import ColumnElement, Select, func, select, update
from sqlalchemy.orm import Session, contains_eager, joinedload

from termloom import projects
from termloom.candidates import drafts
from termloom.candidates.providers import switches
from termloom.errors import Conflict, NotFound
from termloom.lexicon import corpora, lookup
from termloom.projects import failures
from termloom.store import (
    Change,
    Decision,
    Extent,
    Job,
    JobKind,
    JobState,
    Origin,
    Pair,
    Project,
    Side,
    State,
    Status,
    Term,
    TrainedModel,
    Verdict,
    now,
)
from termloom.store.tables.work import UNFINISHED

MODELS_CHARTED = 30
# Early on, each written translation teaches the drafts new words. Once there are this many for each pair
# that the model has, it does not wait for the usual number of decisions.
GROWTH_FOR_DRAFTS = 0.25
# Later on, a single one is worth an update, once the worker has rested this many times
# as long as the last update took. A full run takes about so many updates' time itself.
REST = 10
# The upper limit is for a run that was slow only once, as when it had to load the model first.
SHORTEST_REST, LONGEST_REST = timedelta(seconds=20), timedelta(minutes=2)


def request(session: Session, project: Project, reason: str, *, full: bool = False) -> Job:
    """Queue a run: an update if that will do, and `full` does not ask for more.

    One that is already waiting will do; one that is running may have missed something.
    """
    projects.lock_for_change(session, project)
    require_ready(session, project)
    extent = Extent.FULL if full or not model_to_update(session, project) else Extent.UPDATE
    job = session.scalar(runs(project).where(Job.state == JobState.QUEUED))
    if job and extent is Extent.FULL:
        # A worker may be starting it this very moment.
        still_waiting = update(Job).filter_by(id=job.id, state=JobState.QUEUED)
        job = session.scalar(still_waiting.values(extent=extent).returning(Job))
    if job is None:
        job = Job(project_id=project.id, kind=JobKind.TRAIN, reason=reason, extent=extent)
        session.add(job)
    session.commit()
    return job


def model_to_update(session: Session, project: Project) -> TrainedModel | None:
    """The live model, unless a full run is due for any reason but growth, which the model judges itself.

    After a failure, a model that was held back or a switch to an older one, it is not the last run's.
    """
    last = session.scalar(runs(project).where(Job.state.not_in(UNFINISHED)).limit(1))
    if last is None or last.model is None or last.model.id != project.live_model_id:
        return None
    fits = last.model.has_method(project.settings.method_values()) and not is_outdated(session, last)
    return last.model if fits else None


def change_and_request(session: Session, project: Project, changes: projects.Changes) -> Job | None:
    """Save settings and train, even if they are the same as before. None if there is nothing to train on."""
    projects.require_active(project)
    projects.change(session, project, changes)
    if empty_sides(session, project):
        return None
    last = latest_run(session, project)
    if last and last.state is JobState.RUNNING and is_outdated(session, last):
        # It starts again by itself.
        return last
    return request(session, project, "saved settings", full=True)


def request_switch(session: Session, project: Project, model_id: int) -> Job:
    """Queue the switch to a kept model. The worker ranks today's open terms with it first.

    Once the model is live, the project has its method.
    """
    projects.lock_for_change(session, project)
    model = kept_model(session, project, model_id)
    job = latest_switch(session, project)
    if job is None or job.finished or job.chosen_model_id != model.id:
        if model.id == project.live_model_id and not current_job(session, project):
            raise Conflict(f"Model {model.id} is live already.")
        job = Job(project_id=project.id, kind=JobKind.TRAIN, reason="a switch", chosen_model_id=model.id)
        session.add(job)
    session.commit()
    return job


def kept_model(session: Session, project: Project, model_id: int) -> TrainedModel:
    model = session.scalar(select(TrainedModel).filter_by(id=model_id, project_id=project.id))
    if model is None:
        raise NotFound("This project has no such model.")
    if not model.kept:
        raise Conflict(f"Model {model.id} is not among those that are kept, so it cannot go live.")
    return model


def request_if_due(session: Session, project: Project) -> Job | None:
    if not _reason_to_train(session, project):
        return None
    # Another worker may have seen the same reason, and have begun the run since.
    projects.lock(session, project)
    if reason := _reason_to_train(session, project):
        return request(session, project, reason)
    session.commit()
    return None


def request_replacement(session: Session, project: Project) -> None:
    """For a live model that cannot be loaded. Every request finds that out, and one run is enough."""
    if not current_job(session, project):
        request(session, project, "the model's file could not be read", full=True)


def request_all_due(session: Session) -> None:
    failures.for_each_project(session, ~Project.archived, request_if_due)


def runs(project: Project) -> Select[Job]:
    return _trainings(project).where(Job.extent != Extent.QUICK).order_by(Job.id.desc())


def main_runs(project: Project) -> Select[Job]:
    """Without the updates that later ones have replaced, of which a day's work makes hundreds.

    A quick ranking has a model's number, which decisions name. It comes last, as it is older than any model.
    """
    is_kept = Job.model.has(TrainedModel.file_id.is_not(None))
    main = _trainings(project).where((Job.extent != Extent.UPDATE) | (Job.state != JobState.DONE) | is_kept)
    return main.order_by(Job.extent == Extent.QUICK, Job.id.desc())


def _trainings(project: Project) -> Select[Job]:
    jobs = select(Job).filter_by(project_id=project.id, kind=JobKind.TRAIN, chosen_model_id=None)
    return jobs.options(joinedload(Job.model))


def updates_since_full_run(session: Session, project: Project) -> int:
    done = runs(project).where(Job.state == JobState.DONE).order_by(None)
    last_full = session.scalar(done.filter_by(extent=Extent.FULL).with_only_columns(func.max(Job.id)))
    return session.scalars(done.where(Job.id > (last_full or 0)).with_only_columns(func.count())).one()


def latest_run(session: Session, project: Project) -> Job | None:
    return session.scalar(runs(project).limit(1))


def measured_models(session: Session, project: Project) -> list[TrainedModel]:
    """The newest models that have held-out figures, the oldest first. Of updates, only the live one."""
    measured = (
        select(TrainedModel)
        .join(TrainedModel.job)
        .options(contains_eager(TrainedModel.job))
        .order_by(TrainedModel.id.desc())
    )
    measured = measured.where(
        TrainedModel.project_id == project.id, TrainedModel.top1.is_not(None), Job.state == JobState.DONE
    )
    measured = measured.where((Job.extent == Extent.FULL) | (TrainedModel.id == project.live_model_id))
    return list(reversed(session.scalars(measured.limit(MODELS_CHARTED)).all()))


def latest_switch(session: Session, project: Project) -> Job | None:
    switches = select(Job).filter_by(project_id=project.id, kind=JobKind.TRAIN)
    return session.scalar(switches.where(Job.chosen_model_id.is_not(None)).order_by(Job.id.desc()).limit(1))


def current_job(session: Session, project: Project) -> Job | None:
    """The import or training that is under way, or next in line. Nobody waits for an outside engine."""
    unfinished = select(Job).where(Job.project_id == project.id, Job.state.in_(UNFINISHED))
    return session.scalar(unfinished.where(Job.kind != JobKind.FETCH).order_by(Job.id).limit(1))


def empty_sides(session: Session, project: Project) -> list[Side]:
    """Drafts and memories are something to rank too."""
    empty = _empty_but_for_engines(session, project)
    return [side for side in empty if side is Side.SOURCE or not switches.have_drafts(session, project)]


def _empty_but_for_engines(session: Session, project: Project) -> list[Side]:
    empty = [s for s in Side if not session.scalar(lookup.columns_in_use(project, s, Term.id).limit(1))]
    if Side.TARGET in empty and (drafts.exist(session, project) or corpora.has_memory(session, project)):
        empty.remove(Side.TARGET)
    return empty


def require_ready(session: Session, project: Project) -> None:
    if empty := empty_sides(session, project):
        or_type = ", or translate a term" if empty == [Side.TARGET] else ""
        raise Conflict(
            f"There is nothing to train on yet: import the {' and the '.join(empty)} lexicon first{or_type}."
        )


def awaits_first_model(session: Session, project: Project) -> bool:
    """Whether annotators had better wait. With only source terms, there is no model until they have begun."""
    if project.live_model_id or session.scalar(select(Decision.id).filter_by(project_id=project.id).limit(1)):
        return False
    if session.scalar(select(Job.id).filter_by(project_id=project.id, extent=Extent.QUICK).limit(1)):
        return False
    if _empty_but_for_engines(session, project) != [Side.TARGET]:
        return True
    # Any training is for an outside engine's drafts.
    job = current_job(session, project)
    return job is not None and job.kind is not JobKind.TRAIN


def decisions_since(session: Session, project: Project, run: Job) -> int:
    return session.scalars(
        select(func.count()).where(
            Decision.project_id == project.id,
            Decision.revision > run.revision,
            Decision.verdict.not_in([Verdict.SKIP, Verdict.UNDO]),
        )
    ).one()


def is_outdated(session: Session, run: Job) -> bool:
    """Whether a file or another method has come since the run started."""
    return (session.scalar(select(Project.major_revision).filter_by(id=run.project_id)) or 0) > run.revision


def _reason_to_train(session: Session, project: Project) -> str | None:
    last = latest_run(session, project)
    # A failed run counts too: trying again on the same data would fail again.
    if project.archived or project.revision == (last.revision if last else 0):
        return None
    if current_job(session, project) or empty_sides(session, project):
        return None
    if last is None or is_outdated(session, last):
        return "new files or settings"
    count = decisions_since(session, project, last)
    if 0 < project.settings.retrain_after_decisions <= count:
        return f"{count:,} new decision{'s' * (count != 1)}"
    if project.settings.retrain_after_decisions and (reason := _reason_to_redraft(session, project, last)):
        return reason
    interval = timedelta(minutes=project.settings.retrain_after_minutes)
    is_automatic = interval or project.settings.retrain_after_decisions
    if is_automatic and _has_unranked_terms(session, project, last):
        return "terms without candidates"
    if interval and now() - (last.finished_at or last.created_at) >= interval:
        return "the interval passed" if _has_news(session, project, last) else None
    return None


def _reason_to_redraft(session: Session, project: Project, last: Job) -> str | None:
    if not (project.settings.drafts and last.model):
        return None
    written = session.scalars(
        select(func.count())
        .select_from(Decision)
        .join(Pair, (Pair.concept_id == Decision.concept_id) & (Pair.decision_id == Decision.id))
        .join(Term, Term.id == Pair.term_id)
        .where(Decision.project_id == project.id, Decision.revision > last.revision)
        .where(Pair.approved, Term.origin == Origin.TYPED)
    ).one()
    if written > max(1, GROWTH_FOR_DRAFTS * last.model.seed_pairs):
        return "new translations to draft from"
    # Any other method has no updates, and would train in full for each word.
    if project.settings.method.kind != "default" or not model_to_update(session, project):
        return None
    if _has_learnt_undone(session, project, last):
        return "an undone translation"
    return "new translations to draft from" if written and _has_rested(last) else None


def _has_rested(last: Job) -> bool:
    rest = timedelta(seconds=(REST if last.is_update else 1) * (last.seconds or 0))
    return now() - (last.finished_at or now()) >= min(max(rest, SHORTEST_REST), LONGEST_REST)


def _has_learnt_undone(session: Session, project: Project, last: Job) -> bool:
    """Whether the drafts still repeat a written translation that has been taken back since the run."""
    undone = select(Change.undoes_id).where(_is_news(project, last)).correlate(None)
    learnt = (
        select(Decision.id)
        .join(Term, Term.id == Decision.term_id)
        .where(Decision.id.in_(undone), Decision.revision <= last.revision, Term.origin == Origin.TYPED)
    )
    return bool(session.scalar(learnt.limit(1)))


def _has_unranked_terms(session: Session, project: Project, last: Job) -> bool:
    """Such as a seed that was reopened. The live model has learnt its old pair, and would repeat that."""
    unranked = select(Status.concept_id).filter_by(
        project_id=project.id, retired=False, state=State.OPEN, model_id=None
    )
    changed = select(Change.concept_id).where(_is_news(project, last))
    return last.state is JobState.DONE and bool(
        session.scalar(unranked.where(Status.concept_id.in_(changed)).limit(1))
    )


def _has_news(session: Session, project: Project, last: Job) -> bool:
    return bool(session.scalar(select(Change.id).where(_is_news(project, last)).limit(1)))


def _is_news(project: Project, last: Job) -> ColumnElement[bool]:
    """A person's change since the run, which a model could learn from."""
    columns = Change.__table__.c
    since = (Change.project_id == project.id) & (Change.revision > last.revision)
    return since & Change.user_id.is_not(None) & columns.verdict.is_distinct_from(Verdict.SKIP)
