"""The top candidates of many terms at once, and what speaks against accepting each of them unseen."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import compress
from typing import Any

from sqlalchemy import (
    Boolean,
    ColumnElement,
    Float,
    Integer,
    Select,
    SQLColumnExpression,
    Text,
    cast,
    exists,
    false,
    func,
    literal,
    select,
)
from sqlalchemy.orm import Session, aliased

from termloom.candidates import drafts
from termloom.candidates.ranking import Ranked
from termloom.checks import contradictions
from termloom.decisions import log
from termloom.details import bans
from termloom.lexicon import dictionary, lookup
from termloom.store import (
    Concept,
    Edit,
    ImportedDraft,
    Operation,
    Origin,
    Pair,
    Project,
    Shortlist,
    Status,
    Term,
)
from termloom.store.tables.dictionary import UNFINISHED_STATES

# Each row has `concept_id`, `term_id` (None for a draft), `text` and `score`. It may have `produced`,
# which is true for a draft that a model or an engine made.
Pairs = Select[*tuple[Any, ...]]


class Obstacle(StrEnum):
    """The gravest comes first."""

    DECIDED = "decided"
    FORBIDDEN = "forbidden"
    REJECTED = "rejected"
    RETIRED = "retired"
    # In review, or in a blind round.
    WITH_OTHERS = "with-others"
    REOPENED = "reopened"
    TAKEN = "taken"
    SHARED = "shared"
    # The spelling has several meanings in the target lexicon, and the model ranks only spellings.
    NAMESAKES = "namesakes"
    CODES = "codes"
    OPPOSITES = "opposites"
    # No lexicon holds it, so a person must look.
    DRAFT = "draft"


# With one of these, nobody needs to be asked about the pair any more.
FINAL = frozenset({Obstacle.DECIDED, Obstacle.FORBIDDEN, Obstacle.REJECTED, Obstacle.RETIRED})


@dataclass(frozen=True, slots=True)
class Suggestion:
    """The texts are today's."""

    concept_id: int
    # None for a draft.
    term_id: int | None
    source: str
    target: str
    score: float
    # The concept's, for `Answer.version`.
    version: int
    # A person has approved this very pair.
    approved: bool
    obstacles: frozenset[Obstacle]

    def barred_by(self, obstacle: Obstacle) -> "Suggestion":
        return replace(self, obstacles=self.obstacles | {obstacle})


@dataclass(frozen=True)
class Coverage:
    threshold: float
    covered: Sequence[Suggestion]
    # Those that reach the threshold and stay out, each counted under its gravest obstacle.
    left_out: dict[Obstacle, int]

    @property
    def expected_wrong(self) -> int:
        return round(sum(1 - each.score for each in self.covered))


def first_choices(project: Project) -> Pairs:
    """The first candidate of each unfinished term's shortlist, the surest first."""
    text, term_id, producer = (
        Shortlist.candidates[0, Ranked._fields.index(name)] for name in ("text", "term_id", "producer")
    )
    return (
        select(
            Status.concept_id,
            term_id.as_integer().label("term_id"),
            text.as_string().label("text"),
            Status.score,
            producer.as_string().is_not(None).label("produced"),
        )
        .join(
            Shortlist, (Shortlist.model_id == Status.model_id) & (Shortlist.concept_id == Status.concept_id)
        )
        .join(Status.concept)
        .where(Status.project_id == project.id, ~Status.retired, Status.state.in_(UNFINISHED_STATES))
        .where(Status.score.is_not(None))
        .where(Concept.terms.any(Term.preferred & (Term.text == Shortlist.source_text)))
        .order_by(Status.score.desc(), Status.concept_id)
    )


def reaching(session: Session, project: Project, threshold: float) -> list[Suggestion]:
    sure = assess(session, project, first_choices(project).where(Status.score >= threshold))
    finder = contradictions.finder_of(session, project)
    return [
        each.barred_by(Obstacle.OPPOSITES if found.is_of_words else Obstacle.CODES)
        if (found := finder.find(each.source, each.target))
        else each
        for each in sure
    ]


def coverage(suggestions: Sequence[Suggestion], threshold: float) -> Coverage:
    sure = with_rivalry([each for each in suggestions if each.score >= threshold])
    gravest = Counter(
        next((o for o in Obstacle if o in each.obstacles), None) for each in sure if each.obstacles
    )
    left_out = {obstacle: gravest[obstacle] for obstacle in Obstacle if gravest[obstacle]}
    return Coverage(threshold, [each for each in sure if not each.obstacles], left_out)


def with_rivalry(suggestions: Sequence[Suggestion]) -> list[Suggestion]:
    """Mark those that want the same target as another of them."""
    claims = Counter(each.target for each in suggestions if not each.obstacles & FINAL)
    return [each.barred_by(Obstacle.SHARED) if claims[each.target] > 1 else each for each in suggestions]


def assess_pair(
    session: Session, project: Project, concept_id: int, term_id: int | None, text: str
) -> Suggestion | None:
    values = {
        "concept_id": (concept_id, Integer),
        "term_id": (term_id, Integer),
        "text": (text, Text),
        "score": (0, Float),
        "produced": (term_id is None and bool(text), Boolean),
    }
    pair: Pairs = select(*(cast(literal(value), kind).label(name) for name, (value, kind) in values.items()))
    return next(iter(assess(session, project, pair)), None)


def assess(session: Session, project: Project, pairs: Pairs) -> list[Suggestion]:
    """The surest first, with the obstacles that the database knows of: those that can arise at any time."""
    given, label, target, its_concept = pairs.subquery(), aliased(Term), aliased(Term), aliased(Concept)
    text = func.coalesce(target.text, given.c.text)
    is_draft = given.c.get("produced", false()) | exists().where(
        ImportedDraft.project_id + 0 == project.id,
        ImportedDraft.concept_id == Concept.id,
        ImportedDraft.text == text,
        drafts.in_use(project.target_lexicon_id),
    )
    is_listed = target.id.is_not(None) & lookup.in_use(target, its_concept.retired)
    is_relabelled = exists().where(
        Edit.concept_id == Concept.id, Edit.operation == Operation.RELABELLED, log.stands(Edit)
    )
    obstacles = {
        Obstacle.DECIDED: Status.state.not_in(UNFINISHED_STATES),
        Obstacle.REJECTED: _has_pair(text, Pair.rejected),
        Obstacle.RETIRED: Concept.retired | ~(is_listed | is_draft),
        Obstacle.WITH_OTHERS: Status.has_opinions,
        Obstacle.REOPENED: is_relabelled,
        Obstacle.TAKEN: _is_taken(target),
        Obstacle.NAMESAKES: _has_namesakes(target),
        Obstacle.DRAFT: (is_draft & ~is_listed) | (is_listed & (target.origin == Origin.DRAFT)),
    }
    rows = session.execute(
        select(Concept.id, target.id, label.text, text, given.c.score, Status.version)
        .add_columns(_has_pair(text, Pair.approved & ~Pair.bulk), *obstacles.values())
        .select_from(given)
        .join(Concept, Concept.id == given.c.concept_id)
        .join(Status, (Status.concept_id == Concept.id) & (Status.project_id == project.id))
        .join(label, (label.concept_id == Concept.id) & label.preferred)
        .outerjoin(target, target.id == given.c.term_id)
        .outerjoin(its_concept, its_concept.id == target.concept_id)
        .order_by(given.c.score.desc(), Concept.id)
    )
    assessed = [
        Suggestion(
            concept, term, source, its_text, score, version, approved, frozenset(compress(obstacles, flags))
        )
        for concept, term, source, its_text, score, version, approved, *flags in rows
    ]
    banned = bans.against(session, project, [(each.concept_id, each.target) for each in assessed])
    assessed = [
        each.barred_by(Obstacle.FORBIDDEN) if (each.concept_id, each.target) in banned else each
        for each in assessed
    ]
    return _with_drafts_as_of_today(session, project, assessed)


def _with_drafts_as_of_today(
    session: Session, project: Project, assessed: list[Suggestion]
) -> list[Suggestion]:
    """A draft may have been accepted for another term since it was made, or be spelt like a retired term."""
    terms = drafts.become_terms(session, project, [each.target for each in assessed if not each.term_id])
    taken = dictionary.translated_by(session, [id for id in terms.values() if id])

    def today(draft: Suggestion) -> Suggestion:
        if (term_id := terms[draft.target]) is None:
            return draft.barred_by(Obstacle.RETIRED)
        return draft.barred_by(Obstacle.TAKEN) if taken[term_id] else draft

    return [today(each) if not each.term_id and each.target in terms else each for each in assessed]


def _has_pair(text: ColumnElement[str], condition: SQLColumnExpression[bool]) -> ColumnElement[bool]:
    """By spelling, since several target concepts may share one."""
    twin = aliased(Term)
    its_term = exists().where(twin.id == Pair.term_id, twin.text == text).correlate_except(twin)
    own = Pair.concept_id == Status.concept_id, Pair.project_id == Status.project_id
    return exists().where(*own, condition, its_term).correlate_except(Pair)


def _has_namesakes(target: type[Term]) -> ColumnElement[bool]:
    twin, meaning = aliased(Term), aliased(Concept)
    same = twin.lexicon_id == target.lexicon_id, twin.folded == target.folded, twin.text == target.text
    is_distinct = meaning.own_id.is_not(None) | meaning.definition.is_not(None)
    is_other = exists().where(
        meaning.id == twin.concept_id, is_distinct, lookup.in_use(twin, meaning.retired)
    )
    return exists().where(*same, twin.id != target.id, is_other.correlate_except(meaning))


def _is_taken(target: type[Term]) -> ColumnElement[bool]:
    twin, source = aliased(Term), aliased(Concept)
    in_use = exists().where(source.id == Pair.concept_id, ~source.retired)
    paired = exists().where(Pair.term_id == twin.id, Pair.approved, in_use)
    return exists().where(
        twin.lexicon_id == target.lexicon_id, twin.folded == target.folded, twin.text == target.text, paired
    )
