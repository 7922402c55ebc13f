"""Drafts that the model composes, from training to what is offered and accepted."""

from termloom.annotation import sheets
from termloom.annotation.sheets import Marking, SheetMark
from termloom.bulk import accepting
from termloom.candidates.eligibility import Obstacle
from termloom.decisions.review_rules import Voice
from termloom.training import schedule, snapshot
from tests.support.drafting import PAIRS

DRAFT = "Douleur abdominale chronique"
SOURCE = "Chronic abdominal pain"


def offered(shop, source=SOURCE):
    return [each.text for each in shop.candidates(source)]


def test_a_draft_comes_with_its_pairs_and_is_no_term_until_it_is_accepted(drafting):
    first = drafting.candidates(SOURCE)[0]
    assert (first.text, first.origin, first.producer, first.term) == (DRAFT, "draft", "model", None)
    assert first.built_from
    assert {tuple(pair) for pair in first.built_from} <= set(PAIRS.items())
    assert DRAFT not in drafting.terms("target")
    task = snapshot.take(drafting.session, drafting.project).task
    assert DRAFT not in [*task.targets, *dict(task.seeds).values()]

    drafting.decide(SOURCE, "accept", DRAFT)
    assert DRAFT in drafting.terms("target")
    assert (SOURCE, DRAFT) in snapshot.take(drafting.session, drafting.project).task.seeds


def test_drafts_can_be_turned_off(drafting):
    drafting.set(drafts=False)
    drafting.run(schedule.request_if_due(drafting.session, drafting.project))
    assert not any(each.draft for each in drafting.candidates(SOURCE))


def test_a_rejected_draft_is_gone_and_joins_no_lexicon(drafting):
    drafting.decide(SOURCE, "reject", DRAFT, rank=1)
    assert DRAFT not in offered(drafting)
    drafting.train()
    assert DRAFT not in [*offered(drafting), *drafting.terms("target")]


def test_a_draft_follows_what_becomes_of_its_spelling(drafting):
    def on_sheet():
        lines = sheets.next_sheet(drafting.session, drafting.project, drafting.admin)
        return [line.suggestion for line in lines if line.suggestion.source == SOURCE]

    drafting.decide("Hiccup", "accept", DRAFT)
    [taken] = [each for each in drafting.candidates(SOURCE, 20) if each.text == DRAFT]
    assert (taken.draft, [term.text for term in taken.taken_by]) == (False, ["Hiccup"])
    assert Obstacle.TAKEN in on_sheet()[0].obstacles

    drafting.retire(drafting.target(DRAFT))
    assert (DRAFT in offered(drafting), on_sheet()) == (False, [])


def test_a_draft_is_on_the_sheet_and_out_of_bulk_accept(drafting):
    session, project, admin = drafting.session, drafting.project, drafting.admin
    [coverage] = accepting.coverages(session, project, [0.05])
    assert not coverage.covered
    assert coverage.left_out[Obstacle.DRAFT] >= 1

    [line] = [each for each in sheets.next_sheet(session, project, admin) if each.suggestion.source == SOURCE]
    assert (line.suggestion.target, line.origin) == (DRAFT, "draft")
    mark = SheetMark(line.concept.id, None, True, DRAFT, line.suggestion.version)
    assert sheets.submit(session, project, admin, Voice.REVIEWER, Marking([mark])).accepted == 1
    assert drafting.translations(SOURCE) == [DRAFT]


def test_a_source_list_alone_is_annotated_at_once_and_drafts_follow_the_first_pairs(shop):
    def on_screen():
        return not schedule.awaits_first_model(shop.session, shop.project)

    shop.load("source", "term\n" + "\n".join([*PAIRS, SOURCE]))
    trainings = 0
    for source, target in list(PAIRS.items())[:3]:
        assert on_screen()
        shop.decide(source, "accept", target)
        if job := schedule.request_if_due(shop.session, shop.project):
            assert on_screen()
            trainings += not shop.run(job).error
    assert trainings == 2
    assert shop.candidates(SOURCE)[0].producer == "model"


def test_annotators_wait_for_the_first_model_of_two_lexicons(small):
    assert schedule.awaits_first_model(small.session, small.project)
