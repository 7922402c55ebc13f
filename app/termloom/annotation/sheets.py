"""Many terms on one page, each with its top candidate, to be marked as right or wrong."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import count

from sqlalchemy import select
from sqlalchemy.orm import Session, joinedload

from termloom import projects
from termloom.annotation import reservations
from termloom.annotation.card import PRESELECTED_FROM
from termloom.candidates import eligibility
from termloom.candidates.eligibility import FINAL, Obstacle, Suggestion
from termloom.checks import contradictions
from termloom.decisions import recording
from termloom.decisions.answers import Answer
from termloom.decisions.outdated import Outdated
from termloom.decisions.review_rules import Voice
from termloom.errors import InvalidInput
from termloom.lexicon import dictionary, lookup
from termloom.store import Concept, Decision, Origin, Project, State, Status, Term, User, Verdict
from termloom_models.contradictions import Contradiction

LENGTH = 25
# Terms are read this many at a time, until enough of them can go on the sheet.
READ_AHEAD = 200
OFF_SHEET = FINAL | {Obstacle.WITH_OTHERS}


@dataclass(frozen=True)
class Line:
    suggestion: Suggestion
    concept: Concept
    # None for a draft.
    term: Term | None
    taken_by: Sequence[Term]
    contradiction: Contradiction | None

    @property
    def origin(self) -> Origin:
        return (
            self.term.origin
            if self.term and Obstacle.DRAFT not in self.suggestion.obstacles
            else Origin.DRAFT
        )

    def starts_ticked(self, shows_probability: bool) -> bool:
        is_unlikely = shows_probability and self.suggestion.score < PRESELECTED_FROM
        return not (is_unlikely or self.contradiction)


@dataclass(frozen=True)
class SheetMark:
    concept_id: int
    # None for a draft.
    term_id: int | None
    right: bool
    # What the person saw: the target's text, and the concept's version.
    text: str = ""
    version: int | None = None


@dataclass(frozen=True)
class Marking:
    """A filled-in sheet."""

    marks: Sequence[SheetMark]
    model_id: int | None = None
    # Names this request, so that sending it again changes nothing.
    submission: str | None = None


@dataclass
class Tally:
    accepted: int = 0
    rejected: int = 0
    # Accepted as the first of two blind answers.
    half_done: int = 0
    # Unticked, while someone else has accepted the pair meanwhile.
    disputed: int = 0
    # Decided, changed or taken up by someone else since the sheet was shown.
    left_alone: int = 0


def next_sheet(session: Session, project: Project, user: User) -> list[Line]:
    """The surest terms that are free to be decided, which it reserves.

    An unlikely draft is left out. It is there to be mended, and a sheet can only accept or reject it.
    """
    projects.lock_for_change(session, project)
    reserved = reservations.of_others(session, project, user)
    free: list[Suggestion] = []
    # A term in review is with others anyway, and for one state an index has the order.
    choices = eligibility.first_choices(project).where(Status.in_state(State.OPEN))
    choices = choices.where(~choices.selected_columns.produced | (Status.score >= PRESELECTED_FROM))
    for offset in count(0, READ_AHEAD):
        some = eligibility.assess(session, project, choices.offset(offset).limit(READ_AHEAD))
        free += [each for each in some if not each.obstacles & OFF_SHEET and each.concept_id not in reserved]
        if not some or len(free) >= LENGTH:
            break
    shown = eligibility.with_rivalry(free)[:LENGTH]
    reservations.reserve(session, project, user, [each.concept_id for each in shown])
    session.commit()
    return lines(session, project, shown)


def lines(session: Session, project: Project, shown: Sequence[Suggestion]) -> list[Line]:
    term_ids = [each.term_id for each in shown if each.term_id]
    targets = select(Term).where(Term.id.in_(term_ids)).options(joinedload(Term.concept))
    concepts = {
        concept.id: concept for concept in lookup.concepts(session, [each.concept_id for each in shown])
    }
    terms = {term.id: term for term in session.scalars(targets)}
    taken = dictionary.translated_by(session, term_ids)
    finder = contradictions.finder_of(session, project)
    return [
        Line(
            each,
            concepts[each.concept_id],
            terms.get(each.term_id or 0),
            taken[each.term_id or 0],
            finder.find(each.source, each.target),
        )
        for each in shown
    ]


def submit(session: Session, project: Project, user: User, voice: Voice, marking: Marking) -> Tally:
    if len(marking.marks) > LENGTH:
        raise InvalidInput(f"A sheet has at most {LENGTH} terms.")
    reserved = reservations.of_others(session, project, user)
    return record(session, project, user, voice, marking, OFF_SHEET, reserved)


def record(
    session: Session,
    project: Project,
    user: User,
    voice: Voice,
    marking: Marking,
    unless: frozenset[Obstacle],
    reserved: Collection[int] = (),
) -> Tally:
    """Each mark is an ordinary decision, unless its pair has one of the given obstacles by now."""
    tally = Tally()
    for place, mark in enumerate(marking.marks):
        if place % LENGTH == 0:
            # A sheet is saved whole. A long sample is several, so that others get their turn.
            session.commit()
            projects.lock_for_change(session, project)
        decision = _decide(session, project, user, voice, marking, mark, unless, reserved)
        if decision is None:
            tally.left_alone += 1
            continue
        tally.accepted += mark.right
        tally.rejected += not mark.right and not decision.proposed
        tally.disputed += decision.proposed
        tally.half_done += mark.right and decision.blind
    session.commit()
    return tally


def _decide(
    session: Session,
    project: Project,
    user: User,
    voice: Voice,
    marking: Marking,
    mark: SheetMark,
    unless: frozenset[Obstacle],
    reserved: Collection[int],
) -> Decision | None:
    concept = lookup.source(session, project, mark.concept_id)
    term = lookup.term(session, project, mark.term_id) if mark.term_id else None
    key = marking.submission and f"{marking.submission}:{mark.concept_id}"
    if recording.was_sent(session, user, key):
        return None
    today = eligibility.assess_pair(session, project, mark.concept_id, mark.term_id, mark.text)
    if today is None or mark.text not in ("", today.target):
        return None
    # That a pair is wrong matters all the more once someone has accepted it.
    disputes = today.approved and not mark.right
    if not disputes and (today.obstacles & unless or mark.concept_id in reserved):
        return None
    answer = Answer(
        Verdict.ACCEPT if mark.right else Verdict.REJECT,
        term or mark.text,
        voice,
        key,
        disputes=disputes,
        version=None if disputes else mark.version,
        model_id=marking.model_id,
        shown={today.target: 1},
    )
    try:
        return recording.record_uncommitted(session, project, user, concept, answer)
    except Outdated:
        return None
