from dataclasses import replace
from itertools import combinations

import pytest
from scipy.stats import binomtest
from sqlalchemy import func, select, update

import termloom_models
from termloom import projects
from termloom.cli.train import train as train_command
from termloom.errors import Conflict, NotFound
from termloom.store import Shortlist, State, TrainedModel
from termloom.store.files import FilePiece
from termloom.training import model_files, schedule, shortlists
from termloom.training.comparing import ModelComparison, compare
from tests.models.invented import CYRILLIC, invent_pairs

SEEDS = [(f"sign {n}", f"signe {n}") for n in range(12)]


@pytest.fixture
def train(small, monkeypatch):
    """Runs the quick spelling method, and has it report these ranks for the seeds, in order."""
    small.load("seed", "source,target\n" + "".join(f"{s},{t}\n" for s, t in SEEDS))
    fit = termloom_models.fit

    def train(ranks):
        def fit_and_report(task, progress, method, drafts):
            ranker = fit(task, progress, method="spelling", drafts=drafts)
            held_out = dict(zip((source for source, _ in task.seeds), ranks, strict=False))
            ranker.report = replace(ranker.report, held_out_ranks=held_out)
            return ranker

        monkeypatch.setattr(termloom_models, "fit", fit_and_report)
        run = small.train()
        assert run.error is None
        return run.model

    return train


GOOD, BAD = [1] * 12, [2] * 6 + [None] * 6


def switch(shop, model):
    return shop.run(schedule.request_switch(shop.session, shop.project, model.id))


def damage(shop, model):
    shop.session.execute(update(FilePiece).filter_by(file_id=model.file_id).values(content=b"damaged"))
    shop.session.commit()


def listed(shop, source):
    status = shop.status(source)
    return shop.session.get(Shortlist, (status.model_id, status.concept_id))


@pytest.mark.parametrize(("lost", "gained"), [(7, 0), (6, 0), (30, 12), (3, 9), (600, 500)])
def test_the_p_value_is_that_of_the_exact_sign_test(lost, gained):
    expected = binomtest(lost, lost + gained, alternative="greater").pvalue
    assert ModelComparison(1, 2000, lost, gained).p_value == pytest.approx(expected)


def test_a_gap_must_be_beyond_chance_and_large_enough_to_matter():
    assert ModelComparison(1, 1000, 30, 10).clearly_worse
    assert not ModelComparison(1, 1000, 60, 40).clearly_worse
    assert not ModelComparison(1, 50_000, 30, 10).clearly_worse
    assert not ModelComparison(1, 1000, 0, 0).clearly_worse


def test_wrong_seeds_give_a_model_that_is_held_back(shop):
    """With the real method: the targets look nothing like their sources, so all is learnt from the seeds."""
    words = [(s * 4, t * 4) for s, t in zip("abcdefghijkl", "nopqrstuvwxy", strict=True)]
    pairs = [(f"{a} {b}", f"{x} {y}") for (a, x), (b, y) in combinations(words, 2)]
    shop.load("target", "".join(f"{target}\n" for _, target in pairs))
    shop.load("seed", "source,target\n" + "".join(f"{s},{t}\n" for s, t in pairs[::2]))
    good = shop.train().model
    shifted = [(source, words[n - 3][1]) for n, (source, _) in enumerate(words)]
    wrong = "".join(f"{b} {a},{y} {x}\n" for (a, x), (b, y) in combinations(shifted, 2))
    shop.load("seed", "source,target\n" + wrong)
    bad = shop.train().model
    assert (bad.held_back, shop.project.live_model_id) == (True, good.id), bad.comparison
    assert bad.comparison["shared"] == len(pairs[::2])


def test_while_a_model_is_held_back_the_live_one_ranks_new_terms(small, train):
    good = train(GOOD)
    small.load("source", "pyrexia\n")
    bad = train(BAD)
    assert (bad.held_back, small.project.live_model_id) == (True, good.id)
    assert "lost first place on 12 of the 12" in bad.remark
    assert listed(small, "pyrexia").candidates[0][0] == "pyrexie"
    assert schedule.request_if_due(small.session, small.project) is None
    assert train([2, 2, *GOOD[2:]]).id == small.project.live_model_id


def test_only_pairs_that_both_runs_share_are_compared(small, train):
    train(GOOD)
    small.decide("sign 0", "synonym", "toux")
    small.decide("fever", "accept", "fièvre")
    model = train([2, *GOOD[1:], 2, 2])
    assert (model.comparison["shared"], model.comparison["lost"]) == (11, 0)


@pytest.mark.parametrize(
    ("live_bound", "new_bound", "compared"), [(False, True, False), (True, False, True), (True, True, True)]
)
def test_a_lower_bound_is_not_held_against_a_true_figure(live_bound, new_bound, compared):
    live = TrainedModel(id=1, understated=live_bound, record={"ranks": {"7:a": 1}, "targets": []})
    new = TrainedModel(id=2, understated=new_bound, record={"ranks": {"7:a": 2}, "targets": []})
    assert compare(new, live) == (ModelComparison(1, shared=1, lost=1, gained=0) if compared else None)


def test_a_model_without_ranks_goes_live_and_holds_none_back(small, train):
    for ranks in GOOD, [], BAD:
        assert train(ranks).id == small.project.live_model_id


@pytest.mark.parametrize(
    ("change", "excuse"),
    [
        (damage, "can no longer be loaded"),
        (lambda shop, _: shop.load("target", "migraine\nnausée\n"), "cannot offer"),
        (lambda shop, _: shop.decide("sign 0", "reopen"), "withdrawn"),
        (
            lambda shop, _: projects.change(shop.session, shop.project, projects.Changes(method="spelling")),
            "changed the method",
        ),
    ],
)
def test_a_worse_model_goes_live_if_the_live_one_will_not_do(small, train, change, excuse):
    change(small, train(GOOD))
    model = train(BAD)
    assert (model.id, model.held_back) == (small.project.live_model_id, False)
    assert excuse in model.remark


def test_a_switch_back_is_not_taken_for_a_change_of_method(small, train):
    good = train(GOOD)
    projects.change(small.session, small.project, projects.Changes(method="spelling"))
    train(BAD)
    switch(small, good)
    assert train(BAD).held_back


def test_terms_come_back_only_when_a_model_goes_live(small, train):
    small.load("source", "pyrexia\n")
    small.decide("pyrexia", "none")
    train(GOOD)
    small.decide("pyrexia", "none", shown={"toux": 1})
    bad = train(BAD)
    assert small.state("pyrexia") is State.NO_MATCH
    switch(small, bad)
    assert (small.project.live_model_id, small.state("pyrexia")) == (bad.id, State.OPEN)


def test_an_older_model_ranks_the_terms_as_they_are_now(small, train):
    old = train(GOOD)
    small.load("source", "pyrexia\n")
    small.decide("sign 0", "reopen")
    small.correct(small.target("pyrexie"), "pyréxie")
    last_run = train(GOOD).job
    switch(small, old)
    assert listed(small, "pyrexia").candidates[0][3] == small.target("pyréxie").id
    # The old model learnt that pair, and would only repeat it.
    newer = small.session.scalars(select(Shortlist).where(Shortlist.model_id != old.id)).all()
    assert newer == [listed(small, "sign 0")]
    assert schedule.latest_run(small.session, small.project) == last_run


def test_a_switch_that_cannot_work_says_why_and_changes_nothing(small, train):
    damaged, stale, live = train(GOOD), train(GOOD), train(GOOD)
    damage(small, damaged)
    assert "damaged" in switch(small, damaged).error
    with pytest.raises(Conflict, match="live already"):
        switch(small, live)
    with pytest.raises(NotFound):
        schedule.request_switch(small.session, projects.create(small.session, "law", ("en", "de")), live.id)
    small.session.rollback()
    for text in small.terms("target"):
        small.retire(small.target(text), True)
    assert "no candidates" in switch(small, stale).error
    assert small.project.live_model_id == live.id


def test_storage_stays_bounded_while_models_are_held_back(small, train):
    good, first_bad = train(GOOD), train(BAD)
    for _ in range(model_files.MODELS_KEPT - 1):
        train(BAD)
    kept = select(func.count(TrainedModel.file_id), func.count(TrainedModel.record))
    assert tuple(small.session.execute(kept).one()) == (model_files.MODELS_KEPT,) * 2
    assert good.kept
    with pytest.raises(Conflict, match="not among those that are kept"):
        switch(small, first_bad)


def test_each_open_term_gets_its_teaching_place(small, train, monkeypatch):
    calls = []

    def longest_first(terms, chances, known):
        calls.append((len(terms), len(chances), set(known)))
        return sorted(range(len(terms)), key=lambda n: -len(terms[n]))

    monkeypatch.setattr(shortlists, "teaching_order", longest_first)
    small.decide("cough", "none")
    train(GOOD)
    assert calls == [(4, 4, {source for source, _ in SEEDS})]
    assert [listed(small, name).teaching_place for name in ("S5", "S1", "S3", "S4", "S2")] == [
        0,
        1,
        2,
        3,
        None,
    ]


def test_the_command_says_how_to_use_a_model_that_was_held_back(small, train, monkeypatch, capsys):
    train(GOOD)
    last = train(BAD)
    monkeypatch.setenv("TERMLOOM_DATABASE_URL", small.database.url.render_as_string(hide_password=False))
    train_command("med")
    assert f"termloom train med --switch-to {last.id + 1}" in capsys.readouterr().out
    train_command("med", switch_to=last.id + 1)
    small.session.expire_all()
    assert small.project.live_model_id == last.id + 1


def test_a_run_of_small_declines_is_caught_and_a_manager_can_accept_it(small, train):
    def losing(count):
        return train([2] * count + GOOD[count:])

    best = losing(0)
    assert [losing(count).held_back for count in range(1, model_files.MODELS_KEPT + 2)] == [False] * 6
    worst = losing(8)
    assert worst.held_back
    assert f"Against model {best.id}, it lost first place on 8" in worst.remark
    switch(small, worst)
    assert not losing(9).held_back


def load_shifted_seeds(shop):
    """The source lexicon comes first, and has the terms in another order."""
    sources, targets = zip(*invent_pairs(CYRILLIC, cognates=True, count=60), strict=True)
    shop.load("source", "\n".join(sorted(sources, key=lambda term: term[::-1])))
    shop.load("seed", "source,target\n" + "".join(map("{},{}\n".format, sources, targets[1:])))


def test_a_first_model_with_shifted_seeds_goes_live_with_a_remark(small, train):
    load_shifted_seeds(small)
    model = train([1] * 100)
    assert small.project.live_model_id == model.id
    assert "shifted by a row" in model.remark


def test_a_seed_list_that_is_shifted_by_a_row_is_held_back_however_it_ranks(small, train):
    train(GOOD)
    load_shifted_seeds(small)
    model = train([1] * 100)
    assert model.held_back
    assert "shifted by a row" in model.remark
    switch(small, model)
    assert not train([1] * 100).held_back


@pytest.mark.parametrize(("firsts", "held_back"), [(2, True), (15, False)])
def test_new_seeds_that_hardly_ever_come_first_are_held_back(small, train, firsts, held_back):
    train(GOOD)
    small.load("seed", "source,target\n" + "".join(f"{s},{t}\n" for s, t in invent_pairs(count=40)))
    model = train(GOOD + [1] * firsts + [None] * (40 - firsts))
    assert model.held_back == held_back
    assert model.comparison["lost"] == 0
