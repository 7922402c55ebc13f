from datetime import timedelta

import pytest
from sqlalchemy import func, select, update

from termloom import projects
from termloom.annotation import reservations, sheets
from termloom.annotation.sheets import Marking, SheetMark, Tally
from termloom.bulk import accepting, reopening
from termloom.bulk.reopening import Criteria
from termloom.decisions.review_rules import Voice
from termloom.details import values
from termloom.details.by_hand import DetailChanges
from termloom.errors import Conflict, InvalidInput, NotFound
from termloom.store import Decision, Reservation, State, now
from termloom.training import schedule
from tests.support.ranked import check_sample, go_live, numbered
from tests.support.replayed import assert_replayed, stored


def change(shop, **settings):
    projects.change(shop.session, shop.project, projects.Changes(**settings))


def coverage(shop, threshold):
    return accepting.coverages(shop.session, shop.project, [threshold])[0]


def draw(shop):
    return accepting.draw(shop.session, shop.project, shop.admin, 0.9, 10)


def act(action, shop, drawn):
    return action(shop.session, shop.project, shop.admin, drawn.id)


def retire(shop, text, retired=True):
    shop.retire(shop.target(text), retired)


def reopen(shop, **criteria):
    return reopening.reopen(
        shop.session, shop.project, shop.admin, Criteria(**criteria), shop.project.revision
    )


def test_terms_with_a_warning_stay_out(shop):
    numbered(shop, 14)
    shop.load("source", "id\tterm\nS0\tnew term 0\n" + "".join(f"S{n}\tterm {n}\n" for n in range(1, 14)))
    shop.load("source", "id\tterm\nT1\ttwin\nT2\tother twin\nT3\tdoubtful twin\nT4\tgrade 1\n")
    shop.load("target", "jumeau\ndegré 2\n")
    own = {f"S{n}": (f"terme {n}", 0.95) for n in range(14)}
    rivals = {"T1": ("jumeau", 0.9), "T2": ("jumeau", 0.8), "T3": ("autre", 0.1), "T4": ("degré 2", 0.99)}
    go_live(shop, own | rivals)
    shop.decide("S1", "reject", "terme 1")
    retire(shop, "terme 2")
    shop.decide("S3", "unsure")
    shop.decide("S4", "accept", "terme 5")
    shop.correct(shop.concept("S6").terms[0], "the term 6")
    change(shop, blind_percent=100)
    shop.decide("S7", "accept", "terme 7")
    shop.decide("S8", "reject", "terme 8")

    found = coverage(shop, 0.8)
    assert [each.source for each in found.covered] == [f"term {n}" for n in range(9, 14)]
    causes = {
        "rejected": 1,
        "retired": 1,
        "with-others": 3,
        "reopened": 1,
        "taken": 1,
        "shared": 2,
        "codes": 1,
    }
    assert found.left_out == causes
    assert coverage(shop, 0.9).covered[-1].source == "twin"


def test_a_spelling_with_two_meanings_is_left_to_a_person(shop):
    shop.load("source", "id\tterm\nS1\tavocado\nS2\tpear\n")
    shop.load("target", "id\tterm\nT1\tavocat\nT2\tavocat\nT3\tpoire\n")
    go_live(shop, {"S1": ("avocat", 0.95), "S2": ("poire", 0.95)})
    found = coverage(shop, 0.8)
    assert ([each.source for each in found.covered], found.left_out) == (["pear"], {"namesakes": 1})


def test_the_rest_is_accepted_as_it_was_measured_and_undone_as_one(shop):
    numbered(shop, 30)
    change(shop, blind_percent=100, needs_review=True)
    drawn = draw(shop)
    with pytest.raises(Conflict, match="Another sample"):
        draw(shop)
    with pytest.raises(Conflict, match="0 of 10"):
        act(accepting.accept, shop, drawn)
    go_live(shop, {f"S{n}": ("autre", 0.99) for n in range(30)})
    checked = check_sample(shop, drawn, wrong=1)
    assert accepting.sample_of(shop.session, shop.project, drawn).estimate.precision == 0.9

    rest = sorted(set(range(30)) - {int(each.source.split()[1]) for each in checked})
    decided, taken, respelt, reserved, *untouched = rest
    shop.decide(f"S{decided}", "accept", f"terme {taken}", voice=Voice.RULING)
    shop.correct(shop.target(f"terme {respelt}"), "autre chose")
    reservations.hold(shop.session, shop.project, shop.annotator, shop.concept(f"S{reserved}"))
    before, pairs = stored(shop), set(shop.exported())

    for _ in range(2):
        assert act(accepting.accept, shop, drawn).accepted == len(untouched)
    assert set(shop.exported()) - pairs == {(f"term {n}", f"terme {n}") for n in untouched}
    assert_replayed(shop)

    for _ in range(2):
        act(accepting.undo, shop, drawn)
    assert stored(shop) == before
    assert shop.session.scalar(select(func.count()).where(Decision.bulk_id == drawn.id)) == 2 * len(untouched)
    with pytest.raises(Conflict, match="has been undone"):
        act(accepting.accept, shop, drawn)


def test_the_sample_follows_the_decisions(shop):
    numbered(shop, 12)
    drawn = draw(shop)
    first, second, third, *_ = accepting.sample_of(shop.session, shop.project, drawn).unchecked
    shop.decide(first.source, "accept", first.target, by=shop.annotator)
    other = shop.decide(second.source, "accept", "autre", by=shop.annotator)
    retire(shop, third.target)
    sample = accepting.sample_of(shop.session, shop.project, drawn)
    assert (sample.checked, sample.wrong, sample.estimate) == (3, 2, None)
    shop.undo(other)
    assert accepting.sample_of(shop.session, shop.project, drawn).unchecked[0].source == second.source
    stranger = Marking([SheetMark(first.concept_id, second.term_id, True)])
    with pytest.raises(InvalidInput, match="not in the sample"):
        accepting.check(shop.session, shop.project, shop.admin, drawn, stranger)

    accepting.discard(shop.session, shop.project, drawn.id)
    assert shop.exported() == [(first.source, first.target)]
    with pytest.raises(Conflict, match="which is 10"):
        draw(shop)


def test_a_sheet_is_saved_once_and_spares_what_others_have(shop):
    model = numbered(shop, 28)
    reservations.hold(shop.session, shop.project, shop.annotator, shop.concept("S0"))
    lines = [line.suggestion for line in sheets.next_sheet(shop.session, shop.project, shop.admin)]
    assert [each.source for each in lines] == [f"term {n}" for n in range(1, 26)]

    shop.decide("S2", "accept", "autre", by=shop.annotator)
    shop.session.execute(update(Reservation).values(expires_at=now()))
    reservations.hold(shop.session, shop.project, shop.annotator, shop.concept("S3"))
    shop.correct(shop.concept("S4").terms[0], "the term 4")
    marks = [
        SheetMark(each.concept_id, each.term_id, each.source != "term 1", each.target, each.version)
        for each in lines
    ]

    def submit():
        return sheets.submit(
            shop.session, shop.project, shop.admin, Voice.REVIEWER, Marking(marks, model.id, "a")
        )

    assert submit() == Tally(accepted=21, rejected=1, left_alone=3)
    shop.decide("S5", "reopen")
    assert submit() == Tally(left_alone=25)
    assert [shop.translations(f"S{n}") for n in (1, 2, 6)] == [[], ["autre"], ["terme 6"]]
    following = sheets.next_sheet(shop.session, shop.project, shop.admin)
    assert [line.concept.own_id for line in following] == ["S0", "S5", "S26", "S27"]


def test_an_untick_is_not_lost_on_a_pair_that_someone_accepted_meanwhile(shop):
    numbered(shop, 14)
    pair = sheets.next_sheet(shop.session, shop.project, shop.admin)[0].suggestion
    shop.decide(pair.source, "accept", pair.target, by=shop.annotator)
    marking = Marking([SheetMark(pair.concept_id, pair.term_id, False)])
    assert sheets.submit(shop.session, shop.project, shop.admin, Voice.REVIEWER, marking) == Tally(disputed=1)
    assert shop.status(pair.source).review

    drawn = draw(shop)
    pair = accepting.sample_of(shop.session, shop.project, drawn).unchecked[0]
    shop.decide(pair.source, "accept", pair.target, by=shop.annotator)
    marking = Marking([SheetMark(pair.concept_id, pair.term_id, False)])
    accepting.check(shop.session, shop.project, shop.admin, drawn, marking)
    assert (accepting.sample_of(shop.session, shop.project, drawn).wrong, shop.translations(pair.source)) == (
        1,
        [],
    )


def test_two_reviewers_who_disagree_on_a_sampled_pair_send_it_to_review(shop):
    numbered(shop, 14)
    drawn = draw(shop)
    pair = check_sample(shop, drawn)[0]
    marking = Marking([SheetMark(pair.concept_id, pair.term_id, False)])
    tally = accepting.check(shop.session, shop.project, shop.member("second", "reviewer"), drawn, marking)
    assert (tally, shop.translations(pair.source)) == (Tally(disputed=1), [pair.target])
    assert accepting.sample_of(shop.session, shop.project, drawn).wrong == 1


def test_a_persons_choice_is_preferred_to_a_bulk_accept(shop):
    numbered(shop, 11)
    drawn = draw(shop)
    check_sample(shop, drawn)
    [pair] = accepting.acceptable(shop.session, shop.project, shop.admin, drawn)
    act(accepting.accept, shop, drawn)
    shop.decide(pair.source, "synonym", "encore")
    assert shop.translations(pair.source)[0] == pair.target
    shop.decide(pair.source, "accept", "autre")
    assert shop.translations(pair.source)[0] == "autre"


def test_only_terms_that_rest_on_a_matching_decision_are_reopened(shop):
    model = numbered(shop, 9)
    careless, other = shop.annotator, shop.member("other")
    shop.decide("S0", "accept", "terme 0", careless, model_id=model.id)
    shop.decide("S1", "none", by=careless)
    shop.decide("S2", "close", "autre", careless)
    shop.decide("S3", "none", by=careless)
    shop.decide("S3", "accept", "terme 3", other)
    shop.decide("S4", "accept", "autre", careless)
    shop.decide("S4", "reopen", voice=Voice.RULING)
    shop.decide("S4", "accept", "autre", other)
    shop.undo(shop.decide("S5", "keep", by=careless))
    shop.decide("S5", "keep", by=other)
    change(shop, blind_percent=100)
    for person in other, careless:
        shop.decide("S6", "accept", "terme 6", person)
    change(shop, blind_percent=0)

    def count(**criteria):
        return reopening.reopenable(shop.session, shop.project, Criteria(**criteria))

    today, day = now().date(), timedelta(days=1)
    assert [count(user_id=careless.id), count(model_id=model.id), count(since=today - day)] == [4, 1, 7]
    assert [count(until=today - 2 * day), count(since=today + day), count(until=today)] == [0, 0, 7]
    with pytest.raises(InvalidInput, match="Choose an annotator"):
        reopen(shop)

    seen = shop.project.revision
    shop.decide("S7", "accept", "terme 7", careless)
    for expected in 4, 0:
        assert (
            reopening.reopen(shop.session, shop.project, shop.admin, Criteria(careless.id), seen).terms
            == expected
        )
    assert [n for n in range(8) if shop.state(f"S{n}") is State.OPEN] == [0, 1, 2, 6]
    assert_replayed(shop)


def test_reopening_lifts_wrong_rejections_and_is_undone_as_one(shop):
    numbered(shop, 4)
    shop.load("seed", "source,target\nterm 0,terme 0\n")
    for n in range(3):
        shop.decide(f"S{n}", "reject", f"terme {n}", shop.annotator)
    shop.decide("S2", "accept", "autre", shop.annotator)
    shop.decide("S3", "reject", "terme 3")
    before = stored(shop)

    reopened = reopen(shop, user_id=shop.annotator.id)
    assert (reopened.terms, shop.exported()) == (3, [("term 0", "terme 0")])
    assert [each.source for each in coverage(shop, 0.5).covered] == ["term 1", "term 2"]
    for expected in 3, 0:
        assert reopening.undo(shop.session, shop.project, shop.admin, reopened.revision) == expected
        assert stored(shop) == before


def test_reopening_brings_back_no_pair_that_a_reviewer_or_its_own_author_had_done_with(shop):
    numbered(shop, 2)
    shop.load("seed", "source,target\nterm 0,terme 0\n")
    shop.decide("S0", "reject", "terme 0", shop.annotator)
    shop.decide("S0", "none", voice=Voice.RULING)
    shop.decide("S1", "accept", "terme 1", shop.annotator)
    shop.decide("S1", "reject", "terme 1", shop.annotator)
    assert (reopen(shop, user_id=shop.annotator.id).terms, shop.exported()) == (0, [])


def test_reopening_covers_approved_and_waiting_proposals(shop):
    numbered(shop, 3)
    change(shop, needs_review=True)
    shop.decide("S2", "accept", "terme 2", voice=Voice.RULING)
    for n in range(3):
        shop.decide(f"S{n}", "accept", "autre", shop.annotator)
    shop.decide("S0", "accept", "autre", voice=Voice.RULING)
    assert reopen(shop, user_id=shop.annotator.id).terms == 3
    assert [(shop.state(f"S{n}"), shop.status(f"S{n}").review) for n in range(3)] == [
        (State.OPEN, None),
        (State.OPEN, None),
        (State.TRANSLATED, None),
    ]


def test_terms_get_their_candidates_back_when_a_bulk_accept_is_undone_after_a_retraining(shop):
    numbered(shop, 14)
    drawn = draw(shop)
    check_sample(shop, drawn)
    rest = accepting.acceptable(shop.session, shop.project, shop.admin, drawn)
    act(accepting.accept, shop, drawn)
    assert shop.train().model.id == shop.project.live_model_id
    act(accepting.undo, shop, drawn)
    pairs = [(each.source, each.target) for each in rest]
    assert [(each.source, each.target) for each in coverage(shop, 0.9).covered] == pairs
    sheet = sheets.next_sheet(shop.session, shop.project, shop.admin)
    assert [(line.suggestion.source, line.suggestion.target) for line in sheet] == pairs


def test_a_reopened_seed_is_ranked_without_waiting_for_more_decisions(small):
    small.load("seed", "source,target\nacute bronchitis,toux\n")
    small.train()
    small.decide("S5", "reopen")
    small.run(schedule.request_if_due(small.session, small.project))
    sheet = sheets.next_sheet(small.session, small.project, small.admin)
    assert ("acute bronchitis", "bronchite aiguë") in [
        (line.suggestion.source, line.suggestion.target) for line in sheet
    ]
    assert schedule.request_if_due(small.session, small.project) is None


def test_the_screen_the_sheet_and_bulk_accept_offer_the_same_first_candidate(small):
    drafts = "id,source,target\nS2,cough,acute bronchitis\nS1,fever,fevre\n"
    small.load("seed", drafts, drafts=True, header=True)
    small.set(method="spelling")
    small.train()
    sheet = sheets.next_sheet(small.session, small.project, small.admin)
    firsts = {line.concept.own_id: line.suggestion.target for line in sheet}
    assert firsts == {id: small.candidates(id)[0].text for id in ("S1", "S2", "S3", "S4", "S5")}
    assert (firsts["S5"], firsts["S1"]) == ("bronchite aiguë", "fevre")
    found = coverage(small, 0.01)
    assert "acute bronchitis" in [each.source for each in found.covered]
    assert ("retired" in found.left_out, found.left_out["draft"] > 0) == (False, True)

    [draft] = [line.suggestion for line in sheet if line.concept.own_id == "S1"]
    marking = Marking([SheetMark(draft.concept_id, None, True, draft.target, draft.version)])
    sheets.submit(small.session, small.project, small.admin, Voice.REVIEWER, marking)
    assert small.translations("fever") == ["fevre"]


def test_undoing_a_reopening_brings_back_nothing_that_has_been_forbidden_since(shop):
    numbered(shop, 2)
    for n in range(2):
        shop.decide(f"S{n}", "accept", f"terme {n}", shop.annotator)
    reopened = reopen(shop, user_id=shop.annotator.id)
    shop.revise(shop.concept("S0"), details=DetailChanges(added=[values.forbidden("terme 0")]))
    assert reopening.undo(shop.session, shop.project, shop.admin, reopened.revision) == 1
    assert shop.exported() == [("term 1", "terme 1")]


def test_a_reopening_is_offered_for_undo_while_any_of_its_terms_is_untouched(shop):
    def offered():
        return [each.terms for each in reopening.undoable(shop.session, shop.project, shop.admin)]

    numbered(shop, 4)
    other = shop.member("other")
    for n in range(3):
        shop.decide(f"S{n}", "accept", f"terme {n}", shop.annotator)
    shop.decide("S3", "reject", "terme 3", other)
    first = reopen(shop, user_id=shop.annotator.id)
    reopen(shop, user_id=other.id)
    shop.decide("S0", "skip", by=other)
    ruling = shop.decide("S1", "none", voice=Voice.RULING)
    assert offered() == [1, 2]
    reopening.undo(shop.session, shop.project, shop.admin, first.revision)
    assert offered() == [1]
    with pytest.raises(NotFound):
        reopening.undo(shop.session, shop.project, shop.admin, ruling.revision)
