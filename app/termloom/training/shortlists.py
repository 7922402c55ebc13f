"""Rank a project's open terms with a model, and store the lists that pages read."""

from collections.abc import Callable, Mapping, Sequence

from sqlalchemy import delete, insert, select, update
from sqlalchemy.orm import Session

import termloom_models
from termloom.candidates.offers import Ranked
from termloom.lexicon import lookup
from termloom.store import Project, Shortlist, Side, TrainedModel
from termloom.store.postgres import refresh_statistics, stop_reading
from termloom.training.precedents import Precedents
from termloom.training.snapshot import Snapshot
from termloom_models.active_learning import teaching_order
from termloom_models.corpora.concordance import SharedContext
from termloom_models.model import Progress

LENGTH = 24
EXPLAINED = 3
WITH_CONTEXT = 10
BATCH = 500

TargetIds = Callable[[set[str]], Mapping[str, int]]


def store(
    session: Session, model: TrainedModel, ranker: termloom_models.Model, data: Snapshot, progress: Progress
) -> dict[int, Ranked | None]:
    """Returns the best candidate of each term, by concept id. Lists in use are replaced batch by batch."""
    precedents = Precedents(data.translated_terms)
    # An older model is sure of a pair that it learnt and that has been withdrawn. Without a list, such a
    # term comes last in the queue and stays out of bulk accepts.
    withdrawn = ranker.report.held_out_ranks.keys() - data.seed_concepts.keys()
    terms = [
        (c, text) for c, text in (data.open_terms | data.unmatched_terms).items() if text not in withdrawn
    ]
    corrected = lookup.corrections(session, session.get_one(Project, model.project_id), Side.TARGET)
    stop_reading(session)
    target_ids = {former: term.id for former, term in corrected.items()} | data.target_ids
    context = SharedContext(data.task, [text for _, text in terms]).of if data.task.corpora else None
    best: dict[int, Ranked | None] = {}
    chances: dict[int, list[float]] = {}
    for start in range(0, len(terms), BATCH):
        progress(start / len(terms), f"Ranking {len(terms):,} open terms")
        batch = dict(terms[start : start + BATCH])
        rankings = rank(ranker, list(batch.values()), LENGTH, lambda _: target_ids, context)
        rows = []
        for (concept_id, text), ranking in zip(batch.items(), rankings, strict=True):
            best[concept_id] = ranking[0] if ranking else None
            if concept_id in data.open_terms:
                chances[concept_id] = [ranked.score for ranked in ranking]
            rows.append(
                {
                    "model_id": model.id,
                    "concept_id": concept_id,
                    "source_text": text,
                    "best_score": ranking[0].score if ranking else 0.0,
                    "teaching_place": len(terms),
                    "candidates": ranking,
                    "similar": precedents.of(text),
                }
            )
        _delete(session, model, list(batch))
        session.execute(insert(Shortlist), rows)
        session.commit()
    _store_teaching_places(session, model, data, chances)
    refresh_statistics(session.connection(), Shortlist)
    session.commit()
    return best


def rank(
    ranker: termloom_models.Model,
    texts: Sequence[str],
    top: int,
    target_ids: TargetIds,
    shared_context: Callable[[str, str], Sequence[Sequence[str]]] | None = None,
) -> list[list[Ranked]]:
    rankings = []
    for text, suggested in zip(texts, ranker.suggest(texts, top), strict=True):
        ids = target_ids({candidate.term for candidate in suggested})
        ranking = []
        for place, (target, score) in enumerate(suggested):
            if target in ids:
                matches = ranker.explain(text, target) if place < EXPLAINED else ()
                context = shared_context(text, target) if shared_context and place < WITH_CONTEXT else ()
                ranking.append(Ranked(ids[target], round(score, 4), matches, context))
        rankings.append(ranking)
    return rankings


def remove(session: Session, model: TrainedModel) -> None:
    some = select(Shortlist.concept_id).filter_by(model_id=model.id).limit(BATCH)
    while ids := session.scalars(some).all():
        _delete(session, model, ids)
        session.commit()


def _store_teaching_places(
    session: Session, model: TrainedModel, data: Snapshot, chances: Mapping[int, Sequence[float]]
) -> None:
    ids = list(chances)
    order = teaching_order(
        [data.open_terms[id] for id in ids], list(chances.values()), list(data.translated_terms.values())
    )
    rows = [{"model_id": model.id, "concept_id": ids[i], "teaching_place": n} for n, i in enumerate(order)]
    for start in range(0, len(rows), BATCH):
        session.execute(update(Shortlist), rows[start : start + BATCH])
        session.commit()


def _delete(session: Session, model: TrainedModel, concept_ids: Sequence[int]) -> None:
    session.execute(
        delete(Shortlist).where(Shortlist.model_id == model.id, Shortlist.concept_id.in_(concept_ids))
    )
