from datetime import UTC, datetime, timedelta

import pytest
from sqlalchemy import update

from termloom import projects
from termloom.accounts import users
from termloom.decisions import applying, log
from termloom.decisions.review_rules import Voice
from termloom.details.by_hand import DetailChanges
from termloom.projects import counts
from termloom.reports import agreement, progress
from termloom.reports.progress import Places, Work
from termloom.store import Decision, Import, Verdict

MONDAY = datetime(2030, 1, 7, 9, 30, tzinfo=UTC)


@pytest.fixture
def blind(small):
    projects.change(small.session, small.project, projects.Changes(blind_percent=100))
    return small


def accept_in_bulk(shop, source, target):
    concept = shop.concept(source)
    said = {"concept_id": concept.id, "term_id": shop.target(target).id, "source_text": concept.label}
    log.append(
        shop.session,
        shop.project,
        [Decision(user_id=shop.admin.id, verdict=Verdict.ACCEPT, bulk_id=1, rank=1, **said)],
    )
    applying.apply(shop.session, shop.project, [concept.id])
    shop.session.commit()


def both(shop, source, first, second):
    """Each answer is a verdict, a target and a rank."""
    for user, (verdict, target, rank) in (shop.admin, first), (shop.annotator, second):
        last = shop.decide(source, verdict, target, by=user, rank=rank, model_id=1)
    return last


def measured(shop):
    return agreement.measure(shop.session, shop.project)


@pytest.mark.parametrize(("later", "hours", "periods"), [(2, 1, 3), (24 * 9, 24, 10), (24 * 140, 168, 21)])
def test_the_timeline_ends_at_the_terms_that_are_done(small, later, hours, periods):
    small.load("seed", "source,target\nfever,fièvre\nfever,pyrexie\n")
    small.decide("cough", "close", "toux")
    small.decide("S3", "none")
    small.undo(small.decide("S4", "accept", "froid"))
    accept_in_bulk(small, "S5", "bronchite aiguë")
    small.session.execute(update(Import).values(created_at=MONDAY))
    small.session.execute(update(Decision).values(created_at=MONDAY + timedelta(hours=later)))
    timeline = progress.timeline(small.session, small.project)
    totals = [(done.imported, done.one_by_one, done.in_bulk) for done in timeline.periods]
    assert (timeline.period_hours, totals) == (hours, [(1, 0, 0)] * (periods - 1) + [(1, 2, 1)])
    assert timeline.periods[0].start.date() == MONDAY.date()
    assert timeline.periods[-1].total == counts.of(small.project).done


def test_work_counts_terms_and_sets_rulings_and_bulk_apart(small):
    for answer in ("reject", "toux"), ("synonym", "pyrexie"), ("accept", "fièvre"):
        small.decide("fever", *answer, by=small.annotator)
    small.decide("cough", "unsure", by=small.annotator)
    small.decide("S3", "skip", by=small.annotator)
    small.undo(small.decide("S4", "none", by=small.annotator))
    small.decide("cough", "accept", "toux", voice=Voice.RULING)
    accept_in_bulk(small, "S5", "bronchite aiguë")
    assert progress.work(small.session, small.project) == [Work("annotator", 2, 0, 0), Work("admin", 0, 1, 1)]


def test_places_count_only_annotators_choices_that_stand(small):
    small.undo(small.decide("fever", "accept", "fièvre", rank=1))
    small.decide("fever", "accept", "fièvre", rank=7)
    small.decide("cough", "accept", "toux", model_id=1)
    small.decide("S3", "accept", "froid", rank=1, by=small.annotator)
    small.decide("S3", "reject", "froid", voice=Voice.RULING)
    small.decide("S3", "accept", "rhume", rank=1, voice=Voice.RULING)
    small.decide("S4", "accept", "froid", rank=1)
    accept_in_bulk(small, "S5", "bronchite aiguë")
    assert progress.places(small.session, small.project) == Places(1, 0, 0, 1, 1)


def test_a_candidate_that_moved_up_after_a_rejection_was_not_first(small):
    for source, rejected_at, accepted_at in ("S1", 1, 1), ("S2", 1, 2), ("S3", 2, 1):
        small.decide(source, "reject", "pyrexie", rank=rejected_at)
        small.decide(source, "accept", "toux", rank=accepted_at, by=small.annotator)
    small.undo(small.decide("S4", "reject", "pyrexie", rank=1))
    small.decide("S4", "accept", "froid", rank=1)
    assert progress.places(small.session, small.project) == Places(2, 2, 0, 0, 0)


def test_an_unsettled_blind_answer_changes_no_figure_by_what_it_says(blind):
    def figures_after(*answer, **seen):
        decision = blind.decide("fever", *answer, **seen)
        measures = progress.timeline, progress.work, progress.places, agreement.measure
        figures = [measure(blind.session, blind.project) for measure in measures]
        blind.undo(decision)
        return figures

    assert figures_after("accept", "fièvre", rank=1) == figures_after("none") == figures_after("unsure")
    both(blind, "fever", ("accept", "fièvre", 1), ("accept", "fièvre", 1))
    assert progress.places(blind.session, blind.project).total == 1


def test_agreement_is_corrected_for_picking_the_same_position(blind):
    blind.decide("S1", "reject", "toux")
    both(blind, "S1", ("accept", "fièvre", 1), ("accept", "fièvre", 1))
    assert (measured(blind).observed, measured(blind).beyond_chance) == (1, None)
    both(blind, "S2", ("accept", "toux", 1), ("accept", "toux", 2))
    both(blind, "S3", ("accept", "rhume", 1), ("none", None, None))
    both(blind, "S4", ("unsure", None, None), ("unsure", None, None))
    blind.undo(blind.decide("S5", "none"))
    blind.decide("S5", "none", by=blind.annotator)
    blind.decide("S3", "accept", "rhume", voice=Voice.RULING, replaces_own=True)
    chance = (4 / 8) ** 2 + 2 * (1 / 8) ** 2
    figures = measured(blind)
    assert (figures.terms, figures.agreed, figures.by_chance) == (4, 2, pytest.approx(chance))
    assert figures.beyond_chance == pytest.approx((0.5 - chance) / (1 - chance))


def test_agreement_takes_two_answers_from_one_round(blind):
    both(blind, "S1", ("accept", "fièvre", 1), ("accept", "pyrexie", 2))
    blind.decide("S2", "none", by=users.create(blind.session, "third", None))
    for source in "S1", "S2":
        blind.decide(source, "reopen", voice=Voice.RULING)
        both(blind, source, ("accept", "toux", 1), ("accept", "toux", 1))
    assert (measured(blind).terms, measured(blind).agreed) == (2, 1)


@pytest.mark.parametrize("second", ["fièvre", "pyrexie"])
def test_agreement_counts_first_answers_and_never_changes_afterwards(blind, second):
    blind.decide("fever", "accept", "toux", replaces_own=True)
    blind.decide("fever", "accept", "fièvre", replaces_own=True)
    last = blind.decide("fever", "accept", second, by=blind.annotator)
    first = measured(blind)
    assert (first.terms, first.agreed) == (1, second == "fièvre")
    blind.undo(last)
    for target in "fièvre", "rhume":
        blind.decide("fever", "accept", target, by=blind.annotator, replaces_own=True)
        assert measured(blind) == first
    blind.decide("fever", "reopen", voice=Voice.REVIEWER)
    both(blind, "fever", ("none", None, None), ("none", None, None))
    assert measured(blind) == first


@pytest.mark.on("sqlite", "postgres")
def test_the_timeline_counts_each_term_that_is_not_to_be_translated_once(small):
    small.decide("S3", "none")
    small.load("source", "id\tterm\tdo not translate\nS1\tfever\tyes\nS3\tcold\tyes\n")
    small.revise(small.concept("S2"), details=DetailChanges(do_not_translate=True))
    last = progress.timeline(small.session, small.project).periods[-1]
    assert (last.imported, last.one_by_one, counts.of(small.project).done) == (1, 2, 3)
