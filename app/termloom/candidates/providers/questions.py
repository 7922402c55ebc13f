"""Which terms an engine is asked about, and in what order."""

import json
import zlib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from hashlib import sha256
from itertools import zip_longest
from typing import Any, Self

from sqlalchemy import ColumnElement, Select, select
from sqlalchemy.orm import Session

from termloom.candidates.providers.engines import SEEDS_ASKED, TAKE_CONTEXT
from termloom.candidates.providers.provider import TermQuestion
from termloom.lexicon import lookup
from termloom.store import Concept, EngineReply, EngineUse, Order, Pair, Project, Side, Status, Term
from termloom.store.tables.dictionary import UNFINISHED_STATES

DEFINITION_LENGTH = 1000
_AS_IN_THE_QUEUE: dict[Order, ColumnElement[Any]] = {
    Order.SUREST: Status.score.desc().nulls_last(),
    Order.INSTRUCTIVE: Status.teaching_place.asc().nulls_last(),
    Order.FILE: Status.concept_id.asc(),
}


@dataclass(frozen=True)
class Questionnaire:
    """The questions that a project has for one engine, each under its `key`.

    Attributes:
        open: In the order of the queue.
        seeds: Those with an approved translation. A seed stays among the first as others come.
        answers: By source spelling, the translations that a person approved, the preferred one first.
    """

    open: dict[str, TermQuestion]
    seeds: dict[str, TermQuestion]
    answers: dict[str, list[str]]

    @classmethod
    def of(cls, session: Session, project: Project, use: EngineUse) -> Self:
        translations = _translations(session, project)
        open, seeds = {}, {}
        answers: dict[str, list[str]] = defaultdict(list)
        for concept_id, state, term, definition in session.execute(_sources(project)):
            question = _question(use, term, definition)
            if concept_id in translations:
                seeds[_key(use, question)] = question
                answers[term] += translations[concept_id]
            elif state in UNFINISHED_STATES:
                open[_key(use, question)] = question
        by_hash = sorted(seeds.items(), key=lambda seed: (zlib.crc32(seed[1].term.encode()), seed[0]))
        return cls(open, dict(by_hash), dict(answers))

    def unasked(self, asked: set[str]) -> list[tuple[str, TermQuestion]]:
        """Seeds take turns with open terms, so that a small budget buys both drafts and their measure."""
        seeds = list(self.seeds.items())[:SEEDS_ASKED] if self.open else []
        lines = ([each for each in line if each[0] not in asked] for line in (self.open.items(), seeds))
        return list(dict(each for turn in zip_longest(*lines) for each in turn if each).items())


def replies(session: Session, use: EngineUse) -> dict[str, str | None]:
    """By key, the draft; None where the reply was of no use."""
    found = select(EngineReply.key, EngineReply.text, EngineReply.problem).filter_by(use_id=use.id)
    return {key: None if problem else text for key, text, problem in session.execute(found)}


def drafts_by_engine(session: Session, project: Project) -> dict[str, dict[str, list[str]]]:
    """For the model: what each engine that is on has said of today's terms."""
    uses = select(EngineUse).filter_by(project_id=project.id, is_on=True).order_by(EngineUse.engine)
    found: dict[str, dict[str, list[str]]] = {}
    for use in session.scalars(uses).all():
        known = replies(session, use)
        for key, term in _keyed_terms(session, project, use):
            if key in known:
                texts = found.setdefault(use.engine, {}).setdefault(term, [])
                if (text := known[key]) and text not in texts:
                    texts.append(text)
    return found


def _keyed_terms(session: Session, project: Project, use: EngineUse) -> Iterator[tuple[str, str]]:
    for _, _, term, definition in session.execute(_sources(project)):
        yield _key(use, _question(use, term, definition)), term


def _question(use: EngineUse, term: str, definition: str | None) -> TermQuestion:
    return TermQuestion(term, (definition or "")[:DEFINITION_LENGTH] if use.engine in TAKE_CONTEXT else "")


def _key(use: EngineUse, question: TermQuestion) -> str:
    """A reply holds as long as these do. It outlives its concept, which an import may bring back."""
    return sha256(json.dumps([use.model, question.term, question.definition]).encode()).hexdigest()[:32]


def _sources(project: Project) -> Select[*tuple[Any, ...]]:
    return (
        lookup.columns_in_use(project, Side.SOURCE, Concept.id, Status.state, Term.text, Concept.definition)
        .join(Status, (Status.concept_id == Concept.id) & (Status.project_id == project.id))
        .where(Term.preferred)
        .order_by(_AS_IN_THE_QUEUE[project.settings.queue_order], Concept.id)
    )


def _translations(session: Session, project: Project) -> dict[int, list[str]]:
    """A blind or proposed answer makes no approved pair until it is settled."""
    approved = (
        select(Pair.concept_id, Term.text)
        .join(Term)
        .where(Pair.project_id == project.id, Pair.approved, ~Pair.bulk)
        .order_by(Pair.concept_id, Pair.place)
    )
    found = defaultdict(list)
    for concept_id, text in session.execute(approved):
        found[concept_id].append(text)
    return found
