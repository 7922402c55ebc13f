"""A client that follows the feed of changes ends with the dictionary that an export holds."""

import json
import random
import threading
from contextlib import suppress

import pytest

from termloom.decisions.review_rules import Voice
from termloom.errors import UserError
from termloom.imports import finishing, importer, taking_back
from termloom.lexicon import editing
from termloom.store import Database, Side, backups
from tests.support.workshop import Workshop

MED = "/api/v1/projects/med"


class Follower:
    def __init__(self, client, limit=3):
        self.client, self.limit, self.cursor, self.copy = client, limit, None, {}

    def page(self):
        query = {"limit": self.limit} | ({"after": self.cursor} if self.cursor else {})
        answer = self.client.get(f"{MED}/changes", params=query).json()
        self.cursor = answer["cursor"]
        for item in answer["items"]:
            self.copy.pop(item["id"], None)
            if not item["removed"]:
                self.copy[item["id"]] = {name: value for name, value in item.items() if name != "removed"}
        return answer["items"]

    def news(self):
        items = page = self.page()
        while len(page) == self.limit:
            items = items + (page := self.page())
        return [(item["id"], item["removed"]) for item in items]

    def agrees_with_an_export(self):
        def comparable(forms):
            return sorted(
                json.dumps(
                    form | {"id": None if str(form["id"]).startswith("tl-") else form["id"]}, sort_keys=True
                )
                for form in forms
            )

        self.news()
        exported = self.client.get(f"{MED}/export?format=jsonl").text.splitlines()
        assert comparable(self.copy.values()) == comparable(map(json.loads, exported))


@pytest.fixture
def follower(client):
    return Follower(client)


def test_only_what_has_changed_is_told_and_only_once(follower, small):
    assert follower.news() == []
    accepted = small.decide("fever", "accept", "fièvre")
    small.decide("cough", "accept", "toux")
    small.decide("fever", "synonym", "pyrexie")
    assert (follower.news(), follower.news()) == ([("S1", False), ("S2", False)], [])

    small.decide("fever", "reject", "rhume")
    small.undo(small.decide("S3", "accept", "rhume"))
    assert follower.news() == []

    small.revise(small.target("toux").concept, definition="Une expiration brusque.")
    assert follower.news() == [("S2", False)]
    small.undo(accepted)
    small.retire(small.target("toux"))
    assert sorted(follower.news()) == [("S1", False), ("S2", True)]
    follower.agrees_with_an_export()


def test_a_blind_answer_does_not_even_move_the_cursor(follower, small):
    small.decide("cough", "accept", "toux")
    small.set(blind_percent=100)
    follower.news()
    cursor = follower.cursor
    assert small.decide("fever", "accept", "fièvre", by=small.annotator).blind
    assert (follower.news(), follower.cursor) == ([], cursor)
    small.decide("fever", "accept", "fièvre", by=small.member("second"))
    assert follower.news() == [("S1", False)]


def test_a_file_taken_back_and_imported_again_keeps_its_ids(follower, shop):
    def take_back(upload):
        taking_back.take_back(shop.session, shop.project, upload)
        importer.erase_pending_rows(shop.session, shop.project)

    file = "id\tsource\ttarget\nA\tfever\tfièvre\nB\tcough\ttoux\n"
    first = shop.load("seed", file)
    follower.news()
    take_back(first)
    second = shop.load("seed", file)
    follower.agrees_with_an_export()
    take_back(second)
    assert (sorted(follower.news()), follower.copy) == ([("A", True), ("B", True)], {})


def test_a_cursor_from_a_lost_history_is_refused(follower, app, small, settings, tmp_path):
    backups.back_up(small.database, tmp_path / "backup")
    small.decide("fever", "accept", "fièvre")
    follower.news()
    app.state.database = restored = Database(settings.model_copy(update={"data_dir": tmp_path / "restored"}))
    restored.migrate()
    backups.restore(restored, tmp_path / "backup")
    with restored.session() as session:
        Workshop.reopened(restored, session).decide("cough", "accept", "toux")
    assert Follower(follower.client).news() == [("S2", False)]
    assert follower.client.get(f"{MED}/changes", params={"after": follower.cursor}).status_code == 410
    assert follower.client.get(f"{MED}/changes?after=yesterday").status_code == 422
    restored.engine.dispose()


def change_something(shop, chance, uploads):
    number = chance.randrange(8)
    source, target = f"S{number}", f"cible {chance.randrange(8)}"
    rows = "".join(f"S{n}\tterm {n}\tcible {chance.randrange(8)}\n" for n in chance.sample(range(12), 4))
    described = "id\tterm\tsynonyms\tnote\tparent\n"
    described += f"S{number}\tterm {number}\talias {chance.random()}\t{target}\tterm {number + 4}\n"
    steps = [
        lambda: shop.decide(source, chance.choice(["accept", "synonym", "close", "reject"]), target),
        lambda: shop.decide(source, "accept", target, voice=Voice.RULING),
        lambda: shop.decide(source, chance.choice(["keep", "reopen", "none"])),
        lambda: shop.undo(shop.decide(source, "accept", target)),
        lambda: shop.retire(shop.concept(source).terms[0], chance.random() < 0.4),
        lambda: shop.revise(shop.concept(source), definition=target, new_synonym=f"other {chance.random()}"),
        lambda: shop.revise(shop.target(target).concept, definition=source),
        lambda: shop.correct(shop.target(target), f"cible {chance.randrange(16)}"),
        lambda: shop.decide(add_term(shop, chance).public_id, "accept", target),
    ]
    if uploads is not None:
        steps += [
            lambda: uploads.append(shop.load("seed", f"id\tsource\ttarget\n{rows}")),
            lambda: uploads.append(shop.load("source", described)),
            lambda: uploads.append(
                shop.load("target", f"term\tdefinition\tnote\n{target}\t{source}\t{source}\n")
            ),
            lambda: taking_back.take_back(shop.session, shop.project, uploads.pop()),
        ]
    # Many a step is refused, or names a term that is not there.
    with suppress(UserError, IndexError):
        chance.choice(steps)()
    shop.session.rollback()


def add_term(shop, chance):
    return editing.add_concept(shop.session, shop.project, shop.admin, Side.SOURCE, f"new {chance.random()}")


@pytest.fixture
def numbered(shop):
    shop.load("seed", "id\tsource\ttarget\n" + "".join(f"S{n}\tterm {n}\tcible {n}\n" for n in range(8)))
    return shop


@pytest.mark.slow
def test_no_cause_of_change_is_missed(follower, numbered):
    chance, uploads = random.Random(0), []
    for _ in range(70):
        change_something(numbered, chance, uploads)
        if chance.random() < 0.6:
            follower.agrees_with_an_export()
        else:
            follower.page()


def test_an_import_that_finishes_in_steps_is_followed_to_its_end(follower, numbered, monkeypatch):
    class ReadingBetweenSteps(finishing.Pace):
        def commit(self):
            super().commit()
            follower.news()

    monkeypatch.setattr(finishing, "CONCEPTS_IN_BATCH", 2)
    monkeypatch.setattr(finishing, "Pace", ReadingBetweenSteps)
    numbered.load("seed", "id\tsource\ttarget\n" + "".join(f"S{n}\tterm {n}\tautre {n}\n" for n in range(8)))
    assert len(numbered.exported()) == 16
    follower.agrees_with_an_export()


@pytest.mark.on("postgres")
def test_followers_miss_nothing_beside_concurrent_writers(client_of, numbered, database):
    failures = []

    def write(seed):
        chance = random.Random(seed)
        try:
            with database.session() as session:
                shop, uploads = Workshop.reopened(database, session), None if seed else []
                for _ in range(25):
                    change_something(shop, chance, uploads)
        except Exception as error:
            failures.append(error)

    def follow(follower):
        while any(writer.is_alive() for writer in writers):
            follower.page()

    followers = [Follower(client_of(numbered.admin), limit) for limit in (2, 50)]
    writers = [threading.Thread(target=write, args=(seed,)) for seed in range(3)]
    threads = writers + [threading.Thread(target=follow, args=(each,)) for each in followers]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert failures == []
    for follower in followers:
        assert follower.copy
        follower.agrees_with_an_export()


def test_a_child_changes_when_its_parent_gets_an_id(shop, client):
    follower = Follower(client)
    shop.load("source", "id\tterm\tparent\nB\tdry cough\tcough\n")
    shop.decide("B", "accept", "toux sèche")
    follower.news()
    assert follower.copy["B"]["parents"] == ["cough"]
    shop.load("source", "id\tterm\nA\tcough\n")
    follower.agrees_with_an_export()
    assert follower.copy["B"]["parents"] == ["A"]


def test_fields_bans_and_the_corrections_of_a_sibling_are_changes(small, client):
    follower, spanish = Follower(client), small.add_language("es")
    small.decide("fever", "accept", "fièvre")
    follower.news()
    spanish.correct(spanish.concept("fever").terms[0], "pyrexia")
    spanish.decide("S2", "accept", "tos")
    assert [id for id, _ in follower.news()] == ["S1"]
    upload = small.load("seed", "id\ten\tfr\tforbidden (fr terms)\tnote\nS2\tcough\t\ttousse\tDry.\n")
    assert follower.news() == [("S2", False)]
    assert follower.copy["S2"]["forbidden"] == [{"language": "fr", "text": "tousse"}]
    taking_back.take_back(small.session, small.project, upload)
    assert follower.news() == [("S2", True)]
    follower.agrees_with_an_export()
