"""A project's finder of contradictions, for the screen, the sheet, bulk accept and Checks alike."""

import math
from collections import OrderedDict
from datetime import datetime
from threading import Lock

from sqlalchemy import select
from sqlalchemy.orm import Session, aliased

from termloom.lexicon import lookup
from termloom.projects import counts
from termloom.store import Pair, Project, Side, State, Term
from termloom_models.contradictions import ContradictionFinder
from termloom_models.contradictions.finder import MAX_TERMS

PROJECTS_IN_MEMORY = 8
# Learning takes a second or two, so it is repeated only after an import, or after this much growth.
GROWTH = 1.25
SMALL_DICTIONARY = 50

Stage = tuple[int, int]

_finders: OrderedDict[tuple[int, datetime], tuple[Stage, ContradictionFinder]] = OrderedDict()
_learning = Lock()


def finder_of(session: Session, project: Project) -> ContradictionFinder:
    """It learns from the lexicons and the pairs that people approved, whatever the project's method."""
    key, stage = (project.id, project.created_at), _stage(project)
    # After mere growth the last one still serves, so only one request waits for the next.
    if (known := _finders.get(key)) and (
        known[0] == stage or (known[0][0] == stage[0] and _learning.locked())
    ):
        return known[1]
    with _learning:
        if not (known := _finders.get(key)) or known[0] != stage:
            known = _finders[key] = stage, _learn(session, project)
            _finders.move_to_end(key)
            if len(_finders) > PROJECTS_IN_MEMORY:
                _finders.popitem(last=False)
        return known[1]


def _stage(project: Project) -> Stage:
    translated = counts.of(project).by_state[State.TRANSLATED]
    return project.major_revision, int(math.log(SMALL_DICTIONARY + translated, GROWTH))


def _learn(session: Session, project: Project) -> ContradictionFinder:
    sources, targets = (
        session.scalars(
            lookup.columns_in_use(project, side, Term.text).order_by(Term.id).limit(MAX_TERMS)
        ).all()
        for side in (Side.SOURCE, Side.TARGET)
    )
    label, target = aliased(Term), aliased(Term)
    pairs = session.execute(
        select(label.text, target.text)
        .select_from(Pair)
        .join(label, (label.concept_id == Pair.concept_id) & label.preferred)
        .join(target, target.id == Pair.term_id)
        .where(Pair.project_id == project.id, Pair.approved, ~Pair.bulk)
        .order_by(Pair.concept_id, Pair.place)
    )
    return ContradictionFinder(project.languages, sources, targets, [(s, t) for s, t in pairs])
