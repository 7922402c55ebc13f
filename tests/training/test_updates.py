"""Updates after decisions, and the quick ranking before the first model."""

from datetime import timedelta

import pytest
from sqlalchemy import select, update

from termloom.annotation import queue
from termloom.store import Extent, Shortlist, Status, now
from termloom.store.files import FilePiece
from termloom.training import comparing, model_files, quick_ranking, schedule, serving, shortlists
from termloom.training.serving import NoModel
from tests.support.learning import OPEN, OTHERS_TRANSLATION, TWIN, TYPED, load_invented


def offered(shop, source):
    return [candidate.text for candidate in shop.candidates(source)]


def lists_in_use(shop):
    return dict(shop.session.execute(select(Status.concept_id, Status.model_id)).all())


def due(shop):
    job = schedule.request_if_due(shop.session, shop.project)
    return job and shop.run(job)


def let_the_worker_rest(shop):
    last = schedule.latest_run(shop.session, shop.project)
    last.started_at, last.finished_at = now() - timedelta(hours=1), now() - schedule.LONGEST_REST
    shop.session.commit()


def test_a_typed_word_is_in_other_drafts_after_one_update_and_gone_once_it_is_undone(learning):
    learning.set(retrain_after_decisions=1)
    place = learning.status(TWIN).teaching_place
    assert not any("wyhcej" in text for text in offered(learning, TWIN))
    decision = learning.decide(TYPED[0], "accept", TYPED[1])
    run = due(learning)
    assert run.is_update and learning.project.live_model_id == run.model.id
    assert offered(learning, TWIN)[0] == f"{OTHERS_TRANSLATION} wyhcej"
    written = learning.session.scalars(select(Shortlist.source_text).filter_by(model_id=run.model.id)).all()
    assert TWIN in written and len(written) < len(OPEN) / 2
    assert learning.status(TWIN).teaching_place == place
    assert all(offered(learning, source)[0] == target for source, target in OPEN[:20])

    learning.undo(decision)
    # As in another process, which has only the file.
    model_files.release()
    assert learning.train().is_update
    assert not any("wyhcej" in text for term in (TWIN, TYPED[0]) for text in offered(learning, term))


def test_one_typed_word_is_learnt_after_a_rest_and_its_undoing_at_once(learning, monkeypatch):
    # A busy machine could spend the shortest rest on the steps below.
    monkeypatch.setattr(schedule, "SHORTEST_REST", schedule.LONGEST_REST)
    decision = learning.decide(TYPED[0], "accept", TYPED[1])
    assert due(learning) is None
    let_the_worker_rest(learning)
    assert due(learning).reason == "new translations to draft from"

    # The model never saw this one.
    learning.undo(learning.decide(OPEN[0][0], "accept", "a slip"))
    assert due(learning) is None

    learning.undo(decision)
    run = due(learning)
    assert run.is_update and run.reason == "an undone translation"
    assert not any("wyhcej" in text for text in offered(learning, TWIN))


def test_typing_does_not_wait_for_each_update_to_load(learning, monkeypatch):
    def next_words():
        typed, concept = f"{OTHERS_TRANSLATION} wy", learning.concept(TWIN)
        return [
            each.words
            for each in learning.suggester.next_words(learning.session, learning.project, concept, typed)
        ]

    before = next_words()
    learning.decide(TYPED[0], "accept", TYPED[1])
    assert learning.train().is_update
    assert next_words() == before
    monkeypatch.setattr(serving, "SECONDS_BEHIND_UPDATES", 0)
    assert "hcej" in next_words() and "hcej" not in before


def test_when_a_full_run_is_due(learning):
    session, project = learning.session, learning.project
    first = project.live_model_id
    assert learning.train().is_update

    waiting = schedule.request(session, project, "on demand")
    assert schedule.request(session, project, "on demand", full=True) is waiting
    assert not learning.run(waiting).is_update

    learning.run(schedule.request_switch(session, project, first))
    assert schedule.model_to_update(session, project) is None
    learning.run(schedule.request_switch(session, project, waiting.model.id))
    assert schedule.model_to_update(session, project) is waiting.model

    for source, target in OPEN[:45]:
        learning.decide(source, "accept", target)
    grown = schedule.request(session, project, "on demand")
    assert grown.is_update and not learning.run(grown).is_update

    learning.load("source", "term\nanother")
    assert schedule.model_to_update(session, project) is None


def test_a_failed_update_changes_nothing_and_a_full_run_follows(learning, monkeypatch):
    live, before = learning.project.live_model_id, lists_in_use(learning)
    adopt = shortlists.adopt

    def adopt_and_fail(*arguments):
        adopt(*arguments)
        raise MemoryError("no room")

    learning.decide(TYPED[0], "accept", TYPED[1])
    with monkeypatch.context() as patch:
        patch.setattr(shortlists, "adopt", adopt_and_fail)
        failed = learning.train()
    assert failed.is_update and "no room" in failed.error
    assert (learning.project.live_model_id, lists_in_use(learning)) == (live, before)
    assert schedule.request(learning.session, learning.project, "on demand").extent is Extent.FULL


def test_a_damaged_file_takes_a_full_run(learning):
    model_files.release()
    learning.session.execute(update(FilePiece).values(content=b"damaged"))
    run = learning.train()
    assert not run.is_update and learning.project.live_model_id == run.model.id


def test_wrong_answers_are_not_learnt_by_an_update(learning):
    live = learning.project.live_model_id
    for (source, _), (_, target) in zip(OPEN[:32], OPEN[40:], strict=False):
        learning.decide(source, "accept", target)
    run = learning.train()
    assert not run.is_update and run.model.held_back and learning.project.live_model_id == live


def test_updates_crowd_out_neither_full_runs_nor_their_ranks(learning):
    session, project = learning.session, learning.project
    full = schedule.latest_run(session, project)
    runs = []
    for source, target in OPEN[: model_files.MODELS_KEPT]:
        learning.decide(source, "accept", target)
        runs.append(learning.train())
    assert session.scalars(schedule.main_runs(project)).all() == [runs[-1], runs[-2], full]
    assert full.model.kept and schedule.updates_since_full_run(session, project) == len(runs)
    assert schedule.measured_models(session, project) == [full.model, runs[-1].model]
    assert comparing.HeldOutRanks.of(runs[-1].model).ranks == comparing.HeldOutRanks.of(full.model).ranks


@pytest.mark.parametrize("has_lexicon", [True, False])
def test_annotators_start_on_a_quick_ranking_while_the_first_model_trains(shop, monkeypatch, has_lexicon):
    load_invented(shop, has_lexicon=has_lexicon)
    # One free target must not stand in for the drafts.
    shop.load("target", "term\nstray\n")
    store, seen = quick_ranking.store, []

    def store_and_look(*arguments):
        store(*arguments)
        shop.session.expire_all()
        assert not schedule.awaits_first_model(shop.session, shop.project)
        concept = queue.next_term(shop.session, shop.project, shop.annotator)
        card = shop.suggester.for_card(shop.session, shop.project, concept)
        seen.append(((concept.label, card.candidates[0].text), card.model.calibrated))
        # Programs and bulk accept wait for a real model.
        with pytest.raises(NoModel):
            shop.candidates(concept.label)
        shop.session.commit()

    monkeypatch.setattr(quick_ranking, "LARGE", 100)
    monkeypatch.setattr(quick_ranking, "store", store_and_look)
    assert schedule.awaits_first_model(shop.session, shop.project)
    run = shop.train()
    assert run.error is None
    [(pair, calibrated)] = seen
    assert pair in OPEN and not calibrated
    assert set(shop.session.scalars(select(Shortlist.model_id))) == {run.model.id}
    assert shop.session.scalars(schedule.runs(shop.project)).all() == [run]
    assert [each.model.id for each in shop.session.scalars(schedule.main_runs(shop.project))] == [2, 1]
