"""Several people do anything, in any order, from views that may be out of date. The promises must hold."""

import random
from collections import Counter
from contextlib import suppress

import pytest
from sqlalchemy import select

from termloom.annotation import answering
from termloom.annotation.sheets import Marking, SheetMark
from termloom.bulk import accepting, reopening
from termloom.candidates import unmatched
from termloom.decisions import log, undoing
from termloom.decisions.answers import Answer
from termloom.decisions.outdated import Outdated
from termloom.decisions.review_rules import Voice
from termloom.errors import Conflict, NotFound
from termloom.imports import taking_back
from termloom.lexicon import lookup
from termloom.projects import lock
from termloom.reports import agreement
from termloom.store import Change, Pair, Side, Verdict
from tests.support.ranked import numbered, ranked
from tests.support.replayed import assert_replayed, stored

TERMS, BUSY_TERMS, STEPS = 9, 3, 120
VERDICTS = [*(verdict for verdict in Verdict if verdict is not Verdict.UNDO), *[Verdict.ACCEPT] * 6]


class Team:
    """Each step returns the approved pairs that it may take away: those that its person saw, or named."""

    def __init__(self, shop, chance):
        self.shop, self.session, self.project, self.chance = shop, shop.session, shop.project, chance
        numbered(shop, TERMS)
        self.annotators = [shop.annotator, shop.member("second"), shop.member("third")]
        self.reviewers = [shop.admin, shop.member("reviewer", "reviewer")]
        self.labels = {n: f"term {n}" for n in range(TERMS)}
        # What pages have shown, and are perhaps still showing: a revision, and the approved pairs.
        self.views = [(self.project.revision, set())]
        self.imports, self.bulks = [], []
        self.happened = Counter()

    def approved(self):
        pairs = select(Pair.concept_id, Pair.term_id).join(Pair.concept).where(Pair.approved)
        return set(map(tuple, self.session.execute(pairs)))

    def view(self):
        is_fresh = self.chance.random() < 0.6
        return self.views[-1] if is_fresh else self.chance.choice(self.views[-12:])

    def person(self):
        if self.chance.random() < 0.7:
            return self.chance.choice(self.annotators), Voice.ANNOTATOR
        return self.chance.choice(self.reviewers), self.chance.choice([Voice.REVIEWER, Voice.RULING])

    def number(self):
        return self.chance.randrange(BUSY_TERMS if self.chance.random() < 0.9 else TERMS)

    def target(self, number):
        return self.chance.choice([f"terme {number}"] * 3 + ["autre", "encore", f"tapé {number}"])

    def answer(self):
        (user, voice), (version, seen), number = self.person(), self.view(), self.number()
        verdict = self.chance.choice(VERDICTS)
        target = self.target(number) if verdict.has_target else None
        given = Answer(verdict, target, voice, replaces_own=self.chance.random() < 0.7, version=version)
        before, exported, revision = stored(self.shop), self.shop.exported(), self.project.revision
        try:
            decision = answering.answer(
                self.session, self.project, user, self.shop.concept(f"S{number}").id, None, given
            )
        except Outdated:
            assert version < revision
            self.session.commit()
            assert stored(self.shop) == before
            self.happened["outdated"] += 1
            return set()
        if voice is Voice.ANNOTATOR and self.project.settings.needs_review and not decision.blind:
            assert self.shop.exported() == exported
        if decision.revision > revision and self.chance.random() < 0.25:
            assert_replayed(self.shop)
            undoing.undo(self.session, self.project, user, decision.id, Voice.REVIEWER)
            assert stored(self.shop) == before
            self.happened["undone at once"] += 1
        return seen

    def undo_an_old_one(self):
        user, voice = self.person()
        if own := self.session.scalars(log.standing_of(self.project, user).limit(6)).all():
            decision, approved = self.chance.choice(own), self.approved()
            is_last = not self.shop.history(decision.concept.own_id).since(decision.revision)
            undoing.undo(self.session, self.project, user, decision.id, voice)
            # The last action on a term takes along what it brought, as when it completed an agreement.
            return {
                pair
                for pair in approved
                if pair[0] == decision.concept_id and (is_last or pair[1] == decision.term_id)
            }
        return set()

    def change_settings(self):
        self.shop.set(blind_percent=self.chance.choice([0, 0, 100]), needs_review=self.chance.random() < 0.3)
        return set()

    def accept_in_bulk(self):
        admin = self.shop.admin
        bulk = accepting.pending(self.session, self.project) or accepting.draw(
            self.session, self.project, admin, 0.5, 1
        )
        marks = [
            SheetMark(p.concept_id, p.term_id, True)
            for p in accepting.sample_of(self.session, self.project, bulk).unchecked
        ]
        accepting.check(self.session, self.project, admin, bulk, Marking(marks))
        before = stored(self.shop)
        self.bulks.append(accepting.accept(self.session, self.project, admin, bulk.id).id)
        if self.chance.random() < 0.4:
            assert_replayed(self.shop)
            accepting.undo(self.session, self.project, admin, bulk.id)
            assert stored(self.shop) == before
        return set()

    def undo_a_bulk_accept(self):
        in_bulk = set(
            map(tuple, self.session.execute(select(Pair.concept_id, Pair.term_id).where(Pair.bulk)))
        )
        if self.bulks:
            accepting.undo(self.session, self.project, self.shop.admin, self.bulks.pop())
        return in_bulk

    def reopen_someones_work(self):
        (version, seen), before, admin = self.view(), stored(self.shop), self.shop.admin
        criteria = reopening.Criteria(self.chance.choice(self.annotators).id)
        reopened = reopening.reopen(self.session, self.project, admin, criteria, version)
        if reopened.terms and self.chance.random() < 0.5:
            assert_replayed(self.shop)
            reopening.undo(self.session, self.project, admin, reopened.revision)
            assert stored(self.shop) == before
        return seen

    def import_seeds(self):
        rows = "".join(
            f"S{n},{self.shop.concept(f'S{n}').label},{self.target(n)}\n"
            for n in {self.number(), self.number()}
        )
        return self.load("seed", "id,source,target\n" + rows, set())

    def import_a_release(self):
        changed, missing = self.number(), self.chance.randrange(3 * TERMS)
        labels = {n: self.shop.concept(f"S{n}").label for n in range(TERMS) if n != missing}
        labels[changed] = f"term {changed} {self.project.revision}"
        rows = "".join(f"S{n},{label}\n" for n, label in labels.items())
        concept_id = self.shop.concept(f"S{changed}").id
        return self.load("source", "id,term\n" + rows, {concept_id}, release=True)

    def load(self, role, content, relabelled, **options):
        before, approved = stored(self.shop), self.approved()
        upload = self.shop.load(role, content, **options)
        assert upload.job.error is None
        if self.chance.random() < 0.3:
            assert_replayed(self.shop)
            taking_back.take_back(self.session, self.project, upload)
            assert stored(self.shop) == before
        else:
            self.imports.append((upload, relabelled))
        return {pair for pair in approved if pair[0] in relabelled}

    def take_back(self):
        if not self.imports:
            return set()
        upload, relabelled = chosen = self.chance.choice(self.imports)
        its = select(Pair.concept_id, Pair.term_id).where(
            (Pair.import_id == upload.id) | Pair.concept_id.in_(relabelled)
        )
        its_pairs = set(map(tuple, self.session.execute(its)))
        taking_back.take_back(self.session, self.project, upload)
        self.imports.remove(chosen)
        return its_pairs

    def edit_a_target(self):
        user, voice = self.person()
        terms = lookup.spelt(self.session, self.project, Side.TARGET, self.chance.choice(["autre", "encore"]))
        approved, term = self.approved(), terms[0]
        self.shop.retire(term, not term.out_of_use, by=user if voice is Voice.ANNOTATOR else None)
        # What was said about it counts again once it is restored, or no longer once it is retired.
        named = set(self.session.scalars(select(Change.concept_id).filter_by(term_id=term.id)))
        return {pair for pair in approved if pair[1] == term.id or pair[0] in named}

    def bring_back(self):
        lock(self.session, self.project)
        best = {self.shop.concept(f"S{n}").id: ranked(self.shop, "encore", 0.9) for n in range(BUSY_TERMS)}
        unmatched.bring_back(self.session, self.project, best)
        self.session.commit()
        return set()


WEIGHTS = {
    Team.answer: 60,
    Team.undo_an_old_one: 10,
    Team.change_settings: 8,
    Team.accept_in_bulk: 3,
    Team.undo_a_bulk_accept: 2,
    Team.reopen_someones_work: 4,
    Team.import_seeds: 3,
    Team.import_a_release: 2,
    Team.take_back: 3,
    Team.edit_a_target: 2,
    Team.bring_back: 3,
}


def entries(shop):
    return shop.session.execute(select(Change.__table__).order_by(Change.revision, Change.id)).all()


@pytest.mark.slow
@pytest.mark.parametrize(("backend", "seed"), [("sqlite", 0), ("sqlite", 1), ("postgres", 2)])
def test_the_promises_hold_after_every_step(shop, seed, monkeypatch):
    monkeypatch.setattr(accepting, "MIN_SAMPLE", 1)
    team = Team(shop, chance := random.Random(seed))
    logged, agreed = [], agreement.measure(shop.session, shop.project)
    for step in chance.choices(list(WEIGHTS), list(WEIGHTS.values()), k=STEPS):
        approved, may_go = team.approved(), set()
        with suppress(Conflict, NotFound):
            may_go = step(team)
            team.happened[step.__name__] += 1
        shop.session.rollback()

        assert approved - team.approved() <= may_go, step.__name__
        assert_replayed(shop)
        earlier, logged = logged, entries(shop)
        assert logged[: len(earlier)] == earlier
        before, agreed = agreed, agreement.measure(shop.session, shop.project)
        assert agreed.agreed >= before.agreed and agreed.terms - agreed.agreed >= before.terms - before.agreed
        team.views.append((shop.project.revision, team.approved()))
    assert team.happened["outdated"] and team.happened["undone at once"] and len(team.happened) >= 10
