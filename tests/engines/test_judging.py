"""From an engine's reply to a candidate."""

import random

from termloom.candidates import eligibility
from termloom.store import JobKind
from termloom.training import engine_schedule, schedule, snapshot


def offered(client, term):
    found = client.get("/api/v1/projects/med/candidates", params={"term": term}).json()
    return {each["term"]: each["producer"] for each in found["candidates"]}


def test_a_draft_is_labelled_with_its_engine_for_as_long_as_that_is_on(board, chat, deepl, client):
    chat.knows["rash"], deepl.knows["rash"] = "<b>exanthème</b> cutané", "éruption"
    board.on("chat")
    board.on("deepl")
    board.work()
    assert board.work(JobKind.TRAIN) == 1
    assert offered(client, "rash").items() >= {("<b>exanthème</b> cutané", "chat"), ("éruption", "deepl")}
    page = client.get(f"/projects/med/annotate?concept={board.shop.concept('rash').id}").text
    assert all(part in page for part in ("Draft · Chat model", "Draft · DeepL", "&lt;b&gt;exanthème"))
    firsts = eligibility.assess(board.session, board.project, eligibility.first_choices(board.project))
    assert eligibility.Obstacle.DRAFT in next(each for each in firsts if each.source == "rash").obstacles
    assert "éruption" not in board.shop.terms("target")

    board.off("deepl")
    assert "éruption" not in offered(client, "rash")
    assert board.work(JobKind.TRAIN) == 1
    board.on("deepl")
    board.work(JobKind.TRAIN)
    assert offered(client, "rash")["éruption"] == "deepl"
    assert len(deepl.requests) == 1


def test_a_reply_does_not_outlive_the_question(board):
    board.on("chat")
    board.work()
    board.shop.correct(board.shop.concept("rash").terms[0], "skin rash")
    board.shop.revise(board.shop.concept("headache"), definition="A pain in the head.")
    drafts = snapshot.take(board.session, board.project).task.outside_drafts
    assert drafts["chat"].keys() == {"acute cough", "chronic cough", "fever"}


def test_a_source_list_alone_gets_drafts_and_nobody_waits_for_them(shop, empty_board, deepl, client):
    shop.load("source", "rash\nfever\n")
    deepl.knows["rash"] = "éruption"
    empty_board.on("deepl")
    empty_board.work()
    engine_schedule.request_all_due(shop.session)
    assert schedule.current_job(shop.session, shop.project).kind is JobKind.TRAIN
    assert not schedule.awaits_first_model(shop.session, shop.project)
    empty_board.work(JobKind.TRAIN)
    assert offered(client, "rash") == {"éruption": "deepl"}


def test_each_engine_is_trusted_as_far_as_the_seeds_bear_it_out(shop, empty_board, chat, deepl):
    """The words are unrelated, so that the model's own drafts are of no help."""
    chance = random.Random(1)
    sources, targets = (["".join(chance.choices("bdgklmnoaeiu", k=9)) for _ in range(45)] for _ in "st")
    shop.load("source", "\n".join(sources))
    shop.load(
        "seed",
        "source\ttarget\n" + "".join(f"{s}\t{t}\n" for s, t in zip(sources[5:], targets[5:], strict=True)),
    )
    deepl.knows = dict(zip(sources, targets, strict=True))
    empty_board.on("chat")
    empty_board.on("deepl")
    empty_board.work()
    empty_board.work(JobKind.TRAIN)
    for source in sources[:5]:
        scores = {each.producer: each.score for each in shop.candidates(source, 20)}
        assert scores["deepl"] > 0.8
        assert scores.get("chat", 0) < 0.05
