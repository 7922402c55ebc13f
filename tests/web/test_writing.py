"""Drafts and the typing that they save, over REST, in the log's export and on the Progress page."""

import re

import pytest
from sqlalchemy import update

from termloom.store import Shortlist
from tests.support.ranked import go_live, ranked
from tests.support.workshop import table

API = "/api/v1/projects/med"


def test_each_candidate_says_where_it_comes_from(drafting, client):
    first = client.get(f"{API}/candidates", params={"term": "Chronic abdominal mass"}).json()["candidates"][0]
    assert (first["term"], first["id"]) == ("Masse abdominale chronique", None)
    assert (first["origin"], first["draft"], first["producer"]) == ("draft", True, "model")
    assert ["Abdominal mass", "Masse abdominale"] in first["built_from"]


def test_the_log_says_how_a_translation_came_about_and_progress_what_that_saved(small, client):
    def decide(id, target, verdict="accept", **more):
        body = {"id": id, "target": target, "verdict": verdict, **more}
        return client.post(f"{API}/decisions", json=body).json()

    assert decide("S1", "fièvre", shown=["fièvre"])["wording"] == "picked"
    decide("S2", "toux sèche", wording="edited", typed_characters=6)
    decide("S3", "coryza", wording="typed")
    decide("S4", "froid")
    decide("S5", "toux", "reject", shown=["toux"])
    undone = decide("S5", "bronchite", wording="typed", typed_characters=500)
    client.post(f"{API}/decisions/{undone['id']}/undo")

    logged = table(client.get(f"{API}/export", params={"format": "decisions"}).text)
    assert [(row["wording"], row["typed_characters"]) for row in logged] == [
        *[("picked", "0"), ("edited", "6"), ("typed", "6")],
        *[("", ""), ("", ""), ("typed", "9"), ("", "")],
    ]
    counts = {"picked": 1, "edited": 1, "typed": 1, "characters": 22, "typed_characters": 12}
    assert client.get(f"{API}/progress").json()["typing"] == counts | {"share_saved": 1 - 12 / 22}
    assert "of 22 characters" in client.get("/projects/med/progress").text


def test_the_sheet_lists_no_unlikely_draft(drafting, client):
    sheet = client.get("/projects/med/sheet").text
    assert "Douleur abdominale chronique" in sheet
    assert drafting.candidates("Hiccup")[0].draft
    assert "Hiccup" not in sheet


def test_the_sheet_ticks_nothing_unlikely(small, client):
    go_live(small, {"fever": ("fièvre", 0.6), "cough": ("froid", 0.3)})
    boxes = re.findall(r'name="right" value="(\d+)" (checked)?', client.get("/projects/med/sheet").text)
    assert boxes == [(str(small.concept("fever").id), "checked"), (str(small.concept("cough").id), "")]


def test_any_offered_draft_can_be_rejected_by_its_text(drafting, client):
    def offered(term):
        found = client.get(f"{API}/candidates", params={"term": term}).json()["candidates"]
        return [each["term"] for each in found]

    def reject(term, target):
        return client.post(f"{API}/decisions", json={"source": term, "target": target, "verdict": "reject"})

    client.post(f"{API}/terms", json={"side": "source", "term": "Acute mass"})
    for term in "Chronic abdominal pain", "Acute mass":
        draft = offered(term)[0]
        assert reject(term, draft).status_code == 201
        assert draft not in offered(term)
        assert reject(term, "Never offered").status_code == 404


def test_the_next_words_do_not_spell_out_a_rejected_draft(drafting, client):
    source, draft = "Chronic abdominal pain", "Douleur abdominale chronique"

    def endings(typed):
        query = {"concept": drafting.concept(source).id, "q": typed}
        offers = client.get("/projects/med/annotate/next-words", params=query).json()
        return {typed + text for offer in offers for text in offer.values()}

    assert draft in endings("Dou") & endings("Douleur abdominale ")
    drafting.decide(source, "reject", draft, rank=1)
    assert draft not in endings("Dou") | endings("Douleur abdominale ")
    assert "Douleur" in endings("Dou")


def test_pages_say_how_often_the_first_draft_is_right(small, client):
    small.train()  # the run that the imports asked for
    go_live(small, {"fever": ("fièvre", 0.6)}, top1=1.0, top10=1.0, answerable_share=0.0, draft_top1=0.14)
    overview, models, progress = (client.get(f"/projects/med{p}").text for p in ("", "/models", "/progress"))
    assert all("exactly right for <b>14%" in page for page in (overview, models))
    assert "14.0%" in progress
    assert client.get(f"{API}/models").json()["items"][0]["model"]["draft_top1"] == 0.14


@pytest.mark.parametrize(("target", "is_shown"), [("diabète de type 1", True), ("diabète de type 2", False)])
def test_pieces_that_match_are_no_evidence_beside_a_contradiction(shop, client, target, is_shown):
    shop.load("source", "term\ntype 1 diabetes\n")
    shop.load("target", f"term\n{target}\n")
    go_live(shop, {"type 1 diabetes": (target, 0.4)})
    line = ranked(shop, target, 0.4)._replace(matches=[("diabetes", "matching piece")])
    shop.session.execute(update(Shortlist).values(candidates=[line]))
    shop.session.commit()
    assert ("matching piece" in client.get("/projects/med/annotate").text) == is_shown
