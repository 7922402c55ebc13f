import sys
from datetime import timedelta

import pytest
from sqlalchemy import func, select, update

from termloom import projects
from termloom.errors import Conflict, InvalidInput
from termloom.store import JobState, Shortlist, TrainedModel, now
from termloom.store.files import File, FilePiece
from termloom.training import model_files, schedule, snapshot
from termloom.training.precedents import PrecedentFinder
from termloom.training.serving import NoModel, Query
from tests.support.workshop import sample_answers


def offered(shop, source):
    return [candidate.text for candidate in shop.candidates(source)]


def due(shop):
    job = schedule.request_if_due(shop.session, shop.project)
    return job and shop.run(job).reason


def test_decisions_improve_the_ranking_of_other_terms(shop):
    shop.load_sample("source", "target")
    answers = [(source, target) for source, target in sample_answers().items() if target]
    decided, undecided = answers[:200], answers[200:]

    def right_first_and_score():
        shop.train()
        lists = [(shop.candidates(source), target) for source, target in undecided]
        right_first = sum(candidates[0].text == target for candidates, target in lists)
        scores = (each.score for candidates, target in lists for each in candidates if each.text == target)
        return right_first, sum(scores) / len(lists)

    right_before, score_before = right_first_and_score()
    for source, target in decided:
        shop.decide(source, "accept", target)
    right, score = right_first_and_score()
    # Nearly all that is wrong without seeds shares nothing with its source, so the scores have most to gain.
    assert right >= right_before and score >= score_before + 0.05


def test_only_an_explicit_reject_is_a_rejection(small):
    small.decide("acute bronchitis", "reject", "bronchiolite aiguë")
    small.decide("fever", "accept", "fièvre", rank=3)
    small.decide("cough", "none")
    task = snapshot.take(small.session, small.project).task
    assert (task.seeds, task.rejected) == (
        [("fever", "fièvre")],
        [("acute bronchitis", "bronchiolite aiguë")],
    )
    assert (task.answered, task.unanswerable) == (["fever"], ["cough"])


def test_an_accepted_draft_of_a_file_was_on_offer_and_a_typed_term_was_not(small):
    small.load("seed", "source\ttarget\nfever\thyperthermie\n", drafts=True)
    small.decide("fever", "accept", "hyperthermie")
    small.decide("cough", "accept", "quinte")
    task = snapshot.take(small.session, small.project).task
    assert (task.answered, task.unanswerable) == (["fever"], ["cough"])


def test_a_rejected_or_retired_target_is_not_offered_before_or_after_retraining(small):
    small.train()
    assert {"bronchiolite aiguë", "toux"} <= set(offered(small, "S5"))
    small.decide("S5", "reject", "bronchiolite aiguë")
    small.retire(small.target("toux"), True)
    for _ in range(2):
        assert {"bronchiolite aiguë", "toux"}.isdisjoint(offered(small, "S5"))
        small.train()


def test_a_corrected_term_is_ranked_as_it_is_now_spelt(small):
    small.train()
    small.correct(small.concept("S5").terms[0], "pyrexia")
    small.correct(small.target("pyrexie"), "pyréxie")
    assert offered(small, "S5")[0] == "pyréxie"


def test_training_is_due_after_imports_decisions_and_the_interval(shop):
    shop.load("source", "fever\ncough\nrash\n")
    assert schedule.latest_run(shop.session, shop.project) is None
    with pytest.raises(Conflict, match="import the target lexicon"):
        shop.train()
    shop.load("target", "fièvre\ntoux\n")
    assert shop.run(schedule.latest_run(shop.session, shop.project)).state is JobState.DONE

    projects.change(shop.session, shop.project, projects.Changes(retrain_after_decisions=2))
    shop.decide("fever", "accept", "fièvre")
    shop.decide("rash", "skip")
    assert due(shop) is None
    shop.decide("cough", "accept", "toux")
    assert due(shop) == "2 new decisions"

    schedule.latest_run(shop.session, shop.project).finished_at = now() - timedelta(minutes=11)
    assert due(shop) is None
    shop.decide("rash", "none")
    assert due(shop) == "the interval passed"


def test_a_failed_run_leaves_the_old_model_live_and_is_not_repeated(small, monkeypatch):
    live = small.train().model.id

    def run_out_of_memory(*_):
        raise MemoryError("no room")

    monkeypatch.setattr(PrecedentFinder, "of", run_out_of_memory)
    small.decide("fever", "accept", "fièvre")
    assert "MemoryError: no room" in small.train().error
    assert small.project.live_model_id == live
    assert offered(small, "S5")[0] == "bronchite aiguë"
    assert due(small) is None


def test_old_files_and_shortlists_are_pruned(small):
    for _ in range(model_files.MODELS_KEPT + 2):
        small.train()
    assert small.session.scalar(select(func.count(File.id))) == model_files.MODELS_KEPT
    assert set(small.session.scalars(select(Shortlist.model_id))) == {small.project.live_model_id}
    assert small.session.scalar(select(func.count(TrainedModel.id))) == model_files.MODELS_KEPT + 2


def test_a_damaged_model_is_retrained(small):
    small.train()
    small.session.execute(update(FilePiece).values(content=b"damaged"))
    small.session.commit()

    def ask():
        return small.suggester.suggest(small.session, small.project, [Query("pyrexia")], 1)

    with pytest.raises(NoModel, match="being trained"):
        ask()
    small.run(schedule.latest_run(small.session, small.project))
    assert ask()[0][0].text == "pyrexie"


def test_precedents_cover_each_word():
    precedents = PrecedentFinder({1: "recurrent otitis", 2: "bronchiolitis", 3: "fever", 4: "気管支炎"})
    assert set(precedents.of("Recurrent bronchiolitis")) == {1, 2}
    assert precedents.of("急性気管支炎") == [4]


def test_a_run_starts_again_when_a_file_arrives_during_it(small, monkeypatch):
    take = snapshot.take

    def take_then_import(session, project):
        monkeypatch.undo()
        data = take(session, project)
        small.load("seed", "source,target\nfever,fièvre\n")
        return data

    monkeypatch.setattr(snapshot, "take", take_then_import)
    assert small.train().model.seed_pairs == 1
    assert due(small) is None


def test_another_method_brings_a_new_model_at_once(small):
    small.train()
    with pytest.raises(InvalidInput, match="needs an encoder"):
        projects.change(small.session, small.project, projects.Changes(method="encoder"))
    projects.change(small.session, small.project, projects.Changes(method="spelling"))
    assert due(small)
    assert schedule.latest_run(small.session, small.project).model.method == "spelling"
    assert offered(small, "S5")[0] == "bronchite aiguë"


def test_a_missing_encoder_package_says_what_to_install(small, monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "sentence_transformers", None)
    monkeypatch.setenv("TERMLOOM_EMBEDDINGS_DIR", str(tmp_path))
    projects.change(small.session, small.project, projects.Changes(encoder="any"))
    assert "[encoder]" in small.train().error
