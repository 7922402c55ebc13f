"""Candidates for a term: from its stored shortlist where there is one, else from the live model itself."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from threading import Lock

from sqlalchemy import bindparam, select
from sqlalchemy.orm import Session

import termloom_models
from termloom.candidates import offers
from termloom.candidates.offers import OfferedCandidate, Ranked
from termloom.errors import Conflict, InvalidInput
from termloom.formats import clean_term
from termloom.lexicon import dictionary, lookup
from termloom.store import Concept, Pair, Project, Shortlist, Side, Term, TrainedModel
from termloom.training import model_files, schedule, shortlists
from termloom_models.text import fold

# More are ranked than were asked for, since some may have been rejected or retired.
SPARE = 10
MODELS_IN_MEMORY = 3

_MODEL = select(TrainedModel).filter_by(id=bindparam("model"))
_SHORTLIST = select(Shortlist).filter_by(
    model_id=bindparam("model"), concept_id=bindparam("concept"), source_text=bindparam("text")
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


class Suggester:
    """One per process: it keeps the models that were used last in memory."""

    def __init__(self) -> None:
        self._rankers: dict[int, tuple[int, termloom_models.Model]] = {}
        self._loading = Lock()

    def suggest(
        self, session: Session, project: Project, queries: Sequence[Query], limit: int
    ) -> list[list[OfferedCandidate]]:
        if project.live_model_id is None:
            raise NoModel("This project has no model yet. Import both lexicons, and wait for the training.")
        stored = [
            _from_shortlist(session, each.concept, shortlist(session, project, each.concept), limit)
            if each.concept
            else None
            for each in queries
        ]
        missing = [query for query, found in zip(queries, stored, strict=True) if found is None]
        computed = iter(self._from_model(session, project, missing, limit) if missing else [])
        return [next(computed) if found is None else found for found in stored]

    def suggest_with_precedents(
        self, session: Session, project: Project, concept: Concept
    ) -> tuple[list[OfferedCandidate], list[Pair]]:
        """For the screen, which must show a term even while there is no model to rank for it."""
        stored, limit = shortlist(session, project, concept), project.settings.candidates_shown
        offered = _from_shortlist(session, concept, stored, limit)
        if offered is None and project.live_model_id:
            with suppress(NoModel):
                [offered] = self._from_model(session, project, [Query(concept.label, concept)], limit)
        if offered is None:
            offered = offers.offer(session, [concept], [], limit)
        return offered, dictionary.preferred_pairs(session, stored.similar) if stored else []

    def _from_model(
        self, session: Session, project: Project, queries: Sequence[Query], limit: int
    ) -> list[list[OfferedCandidate]]:
        def target_ids(texts: set[str]) -> dict[str, int]:
            terms = lookup.columns_in_use(project, Side.TARGET, Term.text, Term.id).order_by(Term.id.desc())
            ids = dict(session.execute(terms.where(Term.folded.in_([fold(text) for text in texts]))).all())
            corrected = lookup.corrections(session, project, Side.TARGET) if texts - ids.keys() else {}
            return ids | {former: term.id for former, term in corrected.items()}

        texts, top = [query.text for query in queries], limit + SPARE
        try:
            rankings = shortlists.rank(self._live(session, project), texts, top, target_ids)
        except termloom_models.EncoderError as error:
            raise NoModel(str(error)) from error
        return [offers.offer(session, q.concepts, r, limit) for q, r in zip(queries, rankings, strict=True)]

    def _live(self, session: Session, project: Project) -> termloom_models.Model:
        model = session.get_one(TrainedModel, project.live_model_id)
        with self._loading:
            model_id, ranker = self._rankers.pop(project.id, (None, None))
            if ranker is None or model_id != model.id:
                ranker = _load(session, project, model)
            self._rankers[project.id] = model.id, ranker
            if len(self._rankers) > MODELS_IN_MEMORY:
                del self._rankers[next(iter(self._rankers))]
        return ranker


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


def shortlist(session: Session, project: Project, concept: Concept) -> Shortlist | None:
    which = {"model": project.live_model_id, "concept": concept.id, "text": concept.label}
    return session.scalar(_SHORTLIST, which)


def _from_shortlist(
    session: Session, concept: Concept, stored: Shortlist | None, limit: int
) -> list[OfferedCandidate] | None:
    if stored is None:
        return None
    offered = offers.offer(session, [concept], [Ranked(*line) for line in stored.candidates], limit)
    is_whole_lexicon = len(stored.candidates) < shortlists.LENGTH
    return offered if len(offered) >= limit or is_whole_lexicon else None


def _load(session: Session, project: Project, model: TrainedModel) -> termloom_models.Model:
    try:
        return model_files.load(session, model)
    except termloom_models.ModelFormatError as error:
        schedule.request_replacement(session, project)
        raise NoModel("The model's file cannot be read, so a new model is being trained.") from error
