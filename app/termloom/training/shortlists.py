"""Rank a project's open terms with a model, and store the lists that pages read."""

from collections.abc import Callable, Collection, Mapping, Sequence

from sqlalchemy import delete, exists, insert, select, update
from sqlalchemy.orm import Session

import termloom_models
from termloom.candidates.ranking import MEMORY, MODEL, Ranked
from termloom.lexicon import lookup
from termloom.store import Origin, Project, Shortlist, Side, Status, TrainedModel
from termloom.store.batches import in_batches
from termloom.store.postgres import refresh_statistics, stop_reading
from termloom.store.tables.base import Json
from termloom.training.precedents import PrecedentFinder
from termloom.training.snapshot import Snapshot
from termloom_models.active_learning import teaching_order
from termloom_models.corpora.concordance import SharedContext
from termloom_models.model import Draft, MemoryDraft, Progress, RememberedTerm

LENGTH = 24
# The matching words are found for so many candidates, but not for a runner-up that nobody will look at.
EXPLAINED, HOPELESS = 3, 0.01
WITH_CONTEXT = 10
BATCH = 500

# By spelling, the id and origin of a term.
TargetTerms = Mapping[str, tuple[int, Origin]]


def store(
    session: Session, model: TrainedModel, ranker: termloom_models.Model, data: Snapshot, progress: Progress
) -> dict[int, Ranked | None]:
    """Returns the best candidate of each term, by concept id. The lists apply once they are adopted."""
    best = _rank(session, model, ranker, data, data.ranked_terms, {}, progress)
    _store_teaching_places(session, model, data, best)
    return best


def store_changed(
    session: Session,
    model: TrainedModel,
    updated: termloom_models.Update,
    since_revision: int,
    data: Snapshot,
    progress: Progress,
) -> dict[int, Ranked | None]:
    """As `store`, for the lists that an update changes. All terms keep their places in the teaching order.

    A term that anything has happened to may have been away, and have missed earlier updates.
    """
    is_stale = Status.model_id.is_(None) | (Status.version > since_revision)
    statuses = select(Status.concept_id, Status.teaching_place, is_stale).filter_by(
        project_id=model.project_id
    )
    terms, ranked_terms, places = {}, data.ranked_terms, {}
    for concept_id, place, stale in session.execute(statuses):
        if (text := ranked_terms.get(concept_id)) and (stale or text in updated.changed):
            terms[concept_id], places[concept_id] = text, place
    return _rank(session, model, updated.model, data, terms, places, progress)


def _rank(
    session: Session,
    model: TrainedModel,
    ranker: termloom_models.Model,
    data: Snapshot,
    wanted: Mapping[int, str],
    teaching_places: Mapping[int, int | None],
    progress: Progress,
) -> dict[int, Ranked | None]:
    precedents = PrecedentFinder(data.translated_terms)
    # An older model is sure of a pair that it learnt and that has been withdrawn. Such a term keeps
    # the list that it had before, if it had one.
    withdrawn = ranker.report.seed_sources - data.seed_concepts.keys()
    terms = [(concept_id, text) for concept_id, text in wanted.items() if text not in withdrawn]
    targets = former_spellings(session, session.get_one(Project, model.project_id)) | data.target_terms
    stop_reading(session)
    context = SharedContext(data.task, [text for _, text in terms]).of if data.task.corpora else None
    best: dict[int, Ranked | None] = {}
    suggestions = ranker.suggest_each([text for _, text in terms], LENGTH)
    for start in range(0, len(terms), BATCH):
        progress(start / len(terms), f"Ranking the open terms ({len(terms):,})")
        rows = []
        for (concept_id, text), suggested in zip(terms[start : start + BATCH], suggestions, strict=False):
            ranking = lines(ranker, text, suggested, targets, data.drafts.get(concept_id, ()), context)
            best[concept_id] = ranking[0] if ranking and not _has_lost_its_terms(suggested, ranking) else None
            rows.append(row(concept_id, text, ranking, precedents, teaching_places.get(concept_id)))
        write(session, model, rows)
        session.commit()
    return best


def row(
    concept_id: int,
    text: str,
    ranking: Sequence[Ranked],
    precedents: PrecedentFinder,
    teaching_place: int | None = None,
) -> Json:
    return {
        "concept_id": concept_id,
        "source_text": text,
        "best_score": ranking[0].score if ranking else None,
        "teaching_place": teaching_place,
        "candidates": ranking,
        "similar": precedents.of(text),
    }


def write(session: Session, model: TrainedModel, rows: Sequence[Json]) -> None:
    _delete(session, model.id, [each["concept_id"] for each in rows])
    session.connection().execute(insert(Shortlist), [{"model_id": model.id, **each} for each in rows])


def adopt(session: Session, model: TrainedModel) -> None:
    """Make the model's lists those that apply, all at once. The caller holds the lock, and commits."""
    its_list = Shortlist.model_id == model.id, Shortlist.concept_id == Status.concept_id
    places = {"model_id": model.id, "score": Shortlist.best_score, "teaching_place": Shortlist.teaching_place}
    session.connection().execute(
        update(Status).where(Status.project_id == model.project_id, *its_list).values(places)
    )


def former_spellings(session: Session, project: Project) -> dict[str, tuple[int, Origin]]:
    """A model knows a corrected target as it was spelt when the model was trained."""
    corrected = lookup.corrections(session, project, Side.TARGET)
    return {former: (term.id, term.origin) for former, term in corrected.items()}


def lines(
    ranker: termloom_models.Model,
    source: str,
    suggested: Sequence[termloom_models.Candidate],
    targets: TargetTerms,
    own_drafts: Collection[str],
    shared_context: Callable[[str, str], Sequence[Sequence[str]]] | None = None,
) -> list[Ranked]:
    """A model's drafts, and its candidates that the target lexicon holds or a file proposes for this term."""
    ranking: list[Ranked] = []
    for candidate in suggested:
        text, place = candidate.term, len(ranking)
        if isinstance(candidate, Draft):
            ranking.append(_drafted(source, candidate))
        elif text in targets or text in own_drafts:
            term_id, origin = targets.get(text, (None, Origin.DRAFT))
            is_explained = place == 0 or (place < EXPLAINED and candidate.score >= HOPELESS)
            matches = ranker.explain(source, text) if is_explained else ()
            context = shared_context(source, text) if shared_context and place < WITH_CONTEXT else ()
            ranking.append(Ranked(text, round(candidate.score, 4), origin, term_id, matches, context))
        elif isinstance(candidate, RememberedTerm):
            ranking.append(_drafted(source, MemoryDraft(*candidate)))
    return ranking


def _has_lost_its_terms(suggested: Sequence[termloom_models.Candidate], ranking: Sequence[Ranked]) -> bool:
    """The drafts of an old model must not hide that the lexicon which it knew is gone."""
    return all(line.producer for line in ranking) and len(ranking) < len(suggested)


def _drafted(source: str, draft: Draft) -> Ranked:
    parts = [(part.source, part.target) for part in draft.parts if part.target]
    # That a hyphen stays a hyphen tells nobody anything.
    parts = [(left, right) for left, right in parts if any(map(str.isalnum, left))]
    parts.sort(key=lambda part: source.find(part[0].split()[0]))
    score = round(draft.score, 4)
    producer = MEMORY if isinstance(draft, MemoryDraft) else draft.engine or MODEL
    return Ranked(draft.term, score, Origin.DRAFT, matches=parts, producer=producer, built_from=draft.pairs)


def remove_unused(session: Session, project: Project) -> None:
    """A concept that is done keeps the last list that it had, so that it has candidates if it is reopened."""
    applies = exists().where(Status.concept_id == Shortlist.concept_id, Status.model_id == Shortlist.model_id)
    models = select(TrainedModel.id).where(
        TrainedModel.project_id == project.id, TrainedModel.id != (project.live_model_id or 0)
    )
    for model_id in session.scalars(
        models.where(exists().where(Shortlist.model_id == TrainedModel.id))
    ).all():
        unused = select(Shortlist.concept_id).where(Shortlist.model_id == model_id, ~applies)
        for ids in in_batches(session.scalars(unused).all(), BATCH):
            _delete(session, model_id, ids)
            session.commit()
    refresh_statistics(session.connection(), Shortlist, Status)
    session.commit()


def _store_teaching_places(
    session: Session, model: TrainedModel, data: Snapshot, best: Mapping[int, Ranked | None]
) -> None:
    ids = [id for id in best if id in data.open_terms]
    chances = [[first.score] if (first := best[id]) else [] for id in ids]
    order = teaching_order([data.open_terms[id] for id in ids], chances, list(data.translated_terms.values()))
    rows = [{"model_id": model.id, "concept_id": ids[i], "teaching_place": n} for n, i in enumerate(order)]
    for start in range(0, len(rows), BATCH):
        session.execute(update(Shortlist), rows[start : start + BATCH])
        session.commit()


def _delete(session: Session, model_id: int, concept_ids: Sequence[int]) -> None:
    session.execute(
        delete(Shortlist).where(Shortlist.model_id == model_id, Shortlist.concept_id.in_(concept_ids))
    )
