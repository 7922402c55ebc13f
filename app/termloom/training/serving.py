"""Candidates for a term: from its stored shortlist where there is one, else from the live model itself."""

import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from threading import Lock
from typing import NamedTuple

from sqlalchemy import bindparam, select
from sqlalchemy.orm import Session

import termloom_models
from termloom.annotation.card import Suggestions
from termloom.candidates import drafts, offers
from termloom.candidates.offers import OfferedCandidate
from termloom.candidates.ranking import Ranking
from termloom.details import bans
from termloom.errors import Conflict, InvalidInput
from termloom.formats import clean_term
from termloom.lexicon import dictionary, lookup
from termloom.store import Concept, Extent, Job, Project, Shortlist, Side, Status, TrainedModel
from termloom.store.tables.dictionary import UNFINISHED_STATES
from termloom.training import model_files, schedule, shortlists
from termloom_models.model import Continuation

# More are ranked than were asked for, since some may have been rejected or retired.
SPARE = 10
MODELS_IN_MEMORY = 3
NEXT_WORDS = 4
# Loading a model holds up every request for seconds, and updates may come twice a minute. So the words
# that are offered while one types may be those of a model that was loaded up to so long ago.
SECONDS_BEHIND_UPDATES = 300

_MODEL = select(TrainedModel).filter_by(id=bindparam("model"))
_SHORTLIST = (
    select(Shortlist, Status)
    .join(Status, (Status.concept_id == Shortlist.concept_id) & (Status.model_id == Shortlist.model_id))
    .where(Status.project_id == bindparam("project"), Status.concept_id == bindparam("concept"))
    .where(Shortlist.source_text == bindparam("text"))
)


class NoModel(Conflict):
    """The project has no model that can rank terms just now."""


@dataclass(frozen=True)
class Query:
    text: str
    concept: Concept | None = None
    # In place of `concept`, when several share the spelling.
    homonyms: Sequence[Concept] = ()

    @property
    def concepts(self) -> Sequence[Concept]:
        return [self.concept] if self.concept else self.homonyms

    @property
    def spelling(self) -> str:
        """As the lexicon has it, if only the case differs, since a model knows terms by their spelling."""
        known = [term.text for term in self.concept.terms] if self.concept else []
        alike = (text for text in known if text.casefold() == self.text.casefold())
        return self.text if self.text in known else next(alike, self.text)


class _Loaded(NamedTuple):
    model_id: int
    ranker: termloom_models.Model
    at: float


class Suggester:
    """One per process: it keeps the models that were used last in memory."""

    def __init__(self) -> None:
        self._rankers: dict[int, _Loaded] = {}
        self._loading = Lock()

    def suggest(
        self, session: Session, project: Project, queries: Sequence[Query], limit: int
    ) -> list[list[OfferedCandidate]]:
        if project.live_model_id is None:
            raise NoModel(
                "This project has no model yet. It trains once it has target terms or translations."
            )
        stored = [
            _stored_offer(session, project, each.concept, limit) if each.concept else None for each in queries
        ]
        missing = [query for query, found in zip(queries, stored, strict=True) if found is None]
        computed = iter(self._from_model(session, project, missing, limit) if missing else [])
        return [next(computed) if found is None else found for found in stored]

    def for_card(self, session: Session, project: Project, concept: Concept) -> Suggestions:
        """The screen must show a term even while there is no model to rank for it."""
        stored, _ = _shortlist(session, project, concept)
        limit, model_id = project.settings.candidates_shown, project.live_model_id
        offered = _from_shortlist(session, project, concept, stored, limit) if stored else None
        if stored and offered is not None:
            model_id = stored.model_id
        elif model_id:
            with suppress(NoModel):
                [offered] = self._from_model(session, project, [Query(concept.label, concept)], limit)
        if offered is None:
            offered = offers.offer(session, project, [concept], Ranking(), limit)
        precedents = dictionary.preferred_pairs(session, project, stored.similar) if stored else []
        return Suggestions(offered, session.scalar(_MODEL, {"model": model_id}), precedents)

    def next_words(
        self, session: Session, project: Project, concept: Concept, typed: str
    ) -> list[Continuation]:
        """How a translation that starts with `typed` may go on, short of a rejected or forbidden one."""
        model = live_model(session, project)
        found = []
        if model and model.has_drafts:
            with suppress(NoModel):
                found = self._recent(session, project, model).next_words(concept.label, typed, NEXT_WORDS)
        pairs = dictionary.pairs_of(session, project, [concept.id]) if found else []
        rejected = {pair.term.text for pair in pairs if pair.rejected}
        banned = bans.of(session, project, concept.id)

        def is_out(more: str) -> bool:
            text = clean_term(typed + more)
            return text in rejected or banned.rules_out(text)

        return [
            Continuation(words, words if is_out(rest) else rest) for words, rest in found if not is_out(words)
        ]

    def offers_draft(self, session: Session, project: Project, concept: Concept, text: str) -> bool:
        with suppress(NoModel):
            [offered] = self.suggest(session, project, [Query(concept.label, concept)], shortlists.LENGTH)
            return any(each.draft and each.text == text for each in offered)
        return False

    def _from_model(
        self, session: Session, project: Project, queries: Sequence[Query], limit: int
    ) -> list[list[OfferedCandidate]]:
        ranker = self._live(session, project)
        try:
            suggestions = ranker.suggest([query.spelling for query in queries], limit + SPARE)
        except termloom_models.EncoderError as error:
            raise NoModel(str(error)) from error
        offered, corrected = [], None
        for query, suggested in zip(queries, suggestions, strict=True):
            texts = {candidate.term for candidate in suggested}
            targets = lookup.targets_by_spelling(session, project, texts)
            if corrected is None and texts - targets.keys():
                corrected = shortlists.former_spellings(session, project)
            own = drafts.of_any(session, project, query.concepts)
            lines = shortlists.lines(ranker, query.spelling, suggested, (corrected or {}) | targets, own)
            offered.append(
                offers.offer(session, project, query.concepts, Ranking(lines, project.live_model_id), limit)
            )
        return offered

    def _recent(self, session: Session, project: Project, live: TrainedModel) -> termloom_models.Model:
        loaded = self._rankers.get(project.id)
        is_recent = loaded and time.monotonic() - loaded.at < SECONDS_BEHIND_UPDATES
        if (
            loaded
            and is_recent
            and (loaded.model_id == live.id or _only_updated(session, live, loaded.model_id))
        ):
            return loaded.ranker
        return self._live(session, project)

    def _live(self, session: Session, project: Project) -> termloom_models.Model:
        model = session.get_one(TrainedModel, project.live_model_id)
        with self._loading:
            loaded = self._rankers.pop(project.id, None)
            if loaded is None or loaded.model_id != model.id:
                loaded = _Loaded(model.id, _load(session, project, model), time.monotonic())
            self._rankers[project.id] = loaded
            if len(self._rankers) > MODELS_IN_MEMORY:
                del self._rankers[next(iter(self._rankers))]
        return loaded.ranker


def query(session: Session, project: Project, text: str | None, public_id: str | None) -> Query:
    """What a client asks for: a concept by its id, or a spelling that may or may not be in the lexicon."""
    if public_id:
        concept = lookup.concept_with_id(session, project, Side.SOURCE, public_id)
        return Query(concept.label, concept)
    if not (text := clean_term(text or "")):
        raise InvalidInput("A term is missing or empty. Give a term, or a concept's id.")
    concepts = lookup.sources_spelt(session, project, text)
    return Query(text, concepts[0]) if len(concepts) == 1 else Query(text, homonyms=concepts)


def live_model(session: Session, project: Project) -> TrainedModel | None:
    return session.scalar(_MODEL, {"model": project.live_model_id})


def _only_updated(session: Session, live: TrainedModel, earlier_id: int) -> bool:
    """Whether the live model has come from an earlier one by updates alone."""
    since = select(Job.extent).join(Job.model).where(Job.project_id == live.project_id)
    since = since.where(TrainedModel.id > earlier_id, TrainedModel.id <= live.id)
    return set(session.scalars(since)) == {Extent.UPDATE}


def _shortlist(
    session: Session, project: Project, concept: Concept
) -> tuple[Shortlist | None, Status | None]:
    which = {"project": project.id, "concept": concept.id, "text": concept.label}
    shortlist, status = session.execute(_SHORTLIST, which).first() or (None, None)
    return shortlist, status


def _stored_offer(
    session: Session, project: Project, concept: Concept, limit: int
) -> list[OfferedCandidate] | None:
    """The old list of a concept that is done is kept for when it is reopened. A client gets today's."""
    stored, status = _shortlist(session, project, concept)
    if stored and status and (stored.model_id == project.live_model_id or status.state in UNFINISHED_STATES):
        return _from_shortlist(session, project, concept, stored, limit)
    return None


def _from_shortlist(
    session: Session, project: Project, concept: Concept, stored: Shortlist, limit: int
) -> list[OfferedCandidate] | None:
    """None if the model itself would have more to offer."""
    offered = offers.offer(
        session, project, [concept], Ranking.stored(stored.candidates, stored.model_id), limit
    )
    is_all_there_is = len(stored.candidates) < shortlists.LENGTH and limit <= shortlists.LENGTH
    return offered if len(offered) >= limit or is_all_there_is else None


def _load(session: Session, project: Project, model: TrainedModel) -> termloom_models.Model:
    try:
        ranker = model_files.load(session, model)
        ranker.prepare()
        return ranker
    except termloom_models.ModelFormatError as error:
        schedule.request_replacement(session, project)
        raise NoModel("The model's file cannot be read, so a new model is being trained.") from error
