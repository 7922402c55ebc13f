"""Accept sure suggestions in bulk, once a random sample of them has been checked."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, replace

from sqlalchemy import ColumnElement, Select, delete, insert, select
from sqlalchemy.orm import Session

from termloom import projects
from termloom.annotation import reservations, sheets
from termloom.annotation.sheets import Marking, Tally
from termloom.bulk import precision
from termloom.bulk.precision import Estimate
from termloom.candidates import eligibility
from termloom.candidates.eligibility import FINAL, Coverage, Obstacle, Pairs, Suggestion
from termloom.decisions import applying, log, undoing
from termloom.decisions.review_rules import Voice
from termloom.errors import Conflict, InvalidInput, NotFound
from termloom.store import Decision, Project, TrainedModel, User, Verdict, now
from termloom.store.tables.bulk import Bulk, CoveredPair

DEFAULT_THRESHOLD = 0.9
DEFAULT_SAMPLE, MIN_SAMPLE, MAX_SAMPLE = 200, 10, 1000


@dataclass(frozen=True)
class Sample:
    """How far the check has got. It follows from the dictionary, so an undone check is asked for again."""

    bulk: Bulk
    wrong: int
    # In the order of the draw.
    unchecked: Sequence[Suggestion] = ()
    found_wrong: Sequence[Suggestion] = ()

    @property
    def checked(self) -> int:
        return self.bulk.sample_size - len(self.unchecked)

    @property
    def estimate(self) -> Estimate | None:
        """None until all is checked: a person who stops when the figure looks good makes it too good."""
        return None if self.unchecked else precision.estimate(self.bulk.covered, self.checked, self.wrong)


def live_model(session: Session, project: Project) -> TrainedModel:
    if model := session.get(TrainedModel, project.live_model_id or 0):
        return model
    raise Conflict("This project has no model yet. It trains once it has target terms or translations.")


def coverages(session: Session, project: Project, thresholds: Sequence[float]) -> list[Coverage]:
    if not all(0 < threshold <= 1 for threshold in thresholds):
        raise InvalidInput("A threshold is above 0 and at most 1, which is 100%.")
    sure = eligibility.reaching(session, project, min(thresholds))
    return [eligibility.coverage(sure, threshold) for threshold in thresholds]


def draw(session: Session, project: Project, user: User, threshold: float, sample_size: int) -> Bulk:
    """Fix the covered pairs, so that no later model changes what the sample measures."""
    if not MIN_SAMPLE <= sample_size <= MAX_SAMPLE:
        raise InvalidInput(f"A sample has from {MIN_SAMPLE} to {MAX_SAMPLE:,} terms.")
    # Read before the lock, so that nobody waits for it. Each pair is looked at again when it is accepted.
    model = live_model(session, project)
    covered = coverages(session, project, [threshold])[0].covered
    projects.lock_for_change(session, project)
    if pending(session, project):
        raise Conflict("Another sample is being checked. Finish or discard that one first.")
    if len(covered) <= sample_size:
        raise Conflict(
            f"The sample must be smaller than the number of covered terms, which is {len(covered):,}. "
            "Lower the threshold or the sample's size, or use the sheet."
        )
    bulk = Bulk(project_id=project.id, user=user, model_id=model.id, threshold=threshold)
    bulk.covered, bulk.sample_size = len(covered), sample_size
    session.add(bulk)
    session.flush()
    places = {each.concept_id: place for place, each in enumerate(random.sample(covered, sample_size))}
    rows = [
        {
            "bulk_id": bulk.id,
            "concept_id": each.concept_id,
            "term_id": each.term_id,
            "source_text": each.source,
            "target_text": each.target,
            "score": each.score,
            "sample_place": places.get(each.concept_id),
        }
        for each in covered
    ]
    session.connection().execute(insert(CoveredPair), rows)
    session.commit()
    return bulk


def sample_of(session: Session, project: Project, bulk: Bulk) -> Sample:
    """Whoever decided a sampled term has checked it. All but an undisputed approval counts as wrong."""
    if bulk.accepted_at:
        return Sample(bulk, bulk.wrong_in_sample)
    places = {concept_id: place for place, concept_id in enumerate(session.scalars(_sampled(bulk)))}
    drawn = eligibility.assess(session, project, _sampled(bulk))
    doubted = [each for each in drawn if not each.approved or Obstacle.WITH_OTHERS in each.obstacles]
    doubted.sort(key=lambda each: places[each.concept_id])
    unchecked = [each for each in doubted if not each.obstacles & FINAL]
    wrong = bulk.sample_size - (len(drawn) - len(doubted)) - len(unchecked)
    return Sample(bulk, wrong, unchecked, [each for each in doubted if each.obstacles & FINAL])


def final_estimate(bulk: Bulk) -> Estimate:
    """Of a bulk accept whose sample is closed."""
    return precision.estimate(bulk.covered, bulk.sample_size, bulk.wrong_in_sample)


def check(session: Session, project: Project, user: User, bulk: Bulk, marking: Marking) -> Tally:
    """The checks are rulings, so that they count at once in a project with blind annotation too."""
    if bulk.accepted_at:
        raise Conflict("The rest has been accepted already, so this sample is closed.")
    sampled = {(concept_id, term_id) for concept_id, term_id, *_ in session.execute(_sampled(bulk))}
    if any((mark.concept_id, mark.term_id) not in sampled for mark in marking.marks):
        raise InvalidInput("One of these pairs is not in the sample.")
    return sheets.record(
        session, project, user, Voice.RULING, replace(marking, model_id=bulk.model_id), FINAL
    )


def accept(session: Session, project: Project, user: User, bulk_id: int) -> Bulk:
    """Accept the pairs outside the sample that nothing has happened to. Twice is the same as once."""
    projects.lock_for_change(session, project)
    bulk = with_id(session, project, bulk_id)
    if bulk.undone_at:
        raise Conflict("This bulk accept has been undone. Draw a new sample to accept again.")
    if not bulk.accepted_at:
        sample = sample_of(session, project, bulk)
        if sample.unchecked:
            raise Conflict(f"Check the whole sample first: {sample.checked} of {bulk.sample_size} are done.")
        rest = acceptable(session, project, user, bulk)
        log.append(session, project, [_decision(user, bulk, each) for each in rest])
        applying.apply(session, project, [each.concept_id for each in rest])
        bulk.user, bulk.accepted_at = user, now()
        bulk.accepted, bulk.wrong_in_sample = len(rest), sample.wrong
        session.execute(delete(CoveredPair).filter_by(bulk_id=bulk.id))
    session.commit()
    return bulk


def acceptable(session: Session, project: Project, user: User, bulk: Bulk) -> list[Suggestion]:
    """The rest, less what has been decided, taken, respelt or put on someone's screen since the draw."""
    texts = select(CoveredPair.concept_id, CoveredPair.source_text, CoveredPair.target_text)
    frozen = set(map(tuple, session.execute(texts.filter_by(bulk_id=bulk.id))))
    reserved = reservations.of_others(session, project, user)
    return [
        each
        for each in eligibility.assess(session, project, _covered(bulk, CoveredPair.sample_place.is_(None)))
        if not each.obstacles
        and each.concept_id not in reserved
        and (each.concept_id, each.source, each.target) in frozen
    ]


def undo(session: Session, project: Project, user: User, bulk_id: int) -> Bulk:
    """The sample's checks stay, like all that people have decided since. Twice is the same as once."""
    projects.lock_for_change(session, project)
    bulk = with_id(session, project, bulk_id)
    if not bulk.accepted_at:
        raise Conflict(
            "Nothing has been accepted yet, so there is nothing to undo. Discard the sample instead."
        )
    if not bulk.undone_at:
        standing = select(Decision).where(Decision.bulk_id == bulk.id, log.stands()).order_by(Decision.id)
        undos = [undoing.reversal(decision, user.id) for decision in session.scalars(standing)]
        log.append(session, project, undos)
        applying.apply(session, project, [each.concept_id or 0 for each in undos])
        bulk.undone_at = now()
    session.commit()
    return bulk


def discard(session: Session, project: Project, bulk_id: int) -> None:
    """Give a sample up. Its checks stay, as the ordinary decisions that they are."""
    projects.lock_for_change(session, project)
    bulk = with_id(session, project, bulk_id)
    if bulk.accepted_at:
        raise Conflict("The rest has been accepted already. Undo the bulk accept instead.")
    session.delete(bulk)
    session.commit()


def with_id(session: Session, project: Project, bulk_id: int) -> Bulk:
    if bulk := session.scalar(listing(project).filter_by(id=bulk_id)):
        return bulk
    raise NotFound("This project has no such bulk accept. Its sample may have been discarded.")


def listing(project: Project) -> Select[Bulk]:
    return select(Bulk).filter_by(project_id=project.id).order_by(Bulk.id.desc())


def finished(project: Project) -> Select[Bulk]:
    return listing(project).where(Bulk.accepted_at.is_not(None))


def pending(session: Session, project: Project) -> Bulk | None:
    return session.scalar(listing(project).filter_by(accepted_at=None))


def _decision(user: User, bulk: Bulk, pair: Suggestion) -> Decision:
    return Decision(
        concept_id=pair.concept_id,
        user_id=user.id,
        verdict=Verdict.ACCEPT,
        term_id=pair.term_id,
        bulk_id=bulk.id,
        source_text=pair.source,
        target_text=pair.target,
        model_id=bulk.model_id,
        rank=1,
    )


def _covered(bulk: Bulk, part: ColumnElement[bool]) -> Pairs:
    pairs = select(
        CoveredPair.concept_id, CoveredPair.term_id, CoveredPair.target_text.label("text"), CoveredPair.score
    )
    return pairs.where(CoveredPair.bulk_id == bulk.id, part)


def _sampled(bulk: Bulk) -> Pairs:
    return _covered(bulk, CoveredPair.sample_place.is_not(None)).order_by(CoveredPair.sample_place)
