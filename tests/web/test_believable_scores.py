"""What pages and clients are told about a candidate, and about the model that offers it."""

import json

import pytest

from termloom.bulk import accepting
from termloom.candidates import eligibility
from tests.support.memories import MEMORY
from tests.support.ranked import check_sample, go_live, numbered

API, PAGES = "/api/v1/projects/med", "/projects/med"
ORGANS = {"kidney": "rein", "lung": "poumon", "foot": "pied", "eye": "œil", "knee": "genou"}
SIDES = {"left": "gauche", "right": "droit"}
CHOICES = {"left ovary": ("ovaire droit", 0.99), "zinc 5 mg": ("zinc 5 g", 0.98), "cough": ("toux", 0.97)}


@pytest.fixture
def look_alikes(shop):
    shop.load("source", "".join(f"{source}\n" for source in CHOICES))
    shop.load("target", "".join(f"{target}\n" for target, _ in CHOICES.values()))
    rows = (f"{side} {organ}\t{ORGANS[organ]} {SIDES[side]}\n" for side in SIDES for organ in ORGANS)
    shop.load("seed", "source\ttarget\n" + "".join(rows))
    return shop


def reconciled(client, term):
    queries = {"queries": json.dumps({"q": {"query": term, "limit": 1}})}
    return client.post(f"{API}/reconcile", data=queries).json()["q"]["result"][0]


def test_a_learnt_contradiction_is_shown_everywhere_and_stays_out_of_bulk_accept(client, look_alikes):
    shop = look_alikes
    go_live(shop, CHOICES)
    search = f"annotate/search?concept={shop.concept('left ovary').id}&q=ovaire+droit"
    for page in "annotate", "sheet", search:
        text = client.get(f"{PAGES}/{page}").text
        assert 'ovaire <mark class="at-odds">droit</mark>' in text, page
        assert "<bdi>left</bdi></mark> ↔" in text, page
    assert client.get(f"{PAGES}/sheet").text.count(" checked ") == 1
    [first] = client.get(f"{API}/candidates?term=left ovary&limit=1").json()["candidates"]
    assert first["contradiction"] == "These words say different things: left ↔ droit"
    assert reconciled(client, "zinc 5 mg")["description"] == "Units differ: 5 mg ↔ 5 g."
    coverage = eligibility.coverage(eligibility.reaching(shop.session, shop.project, 0.9), 0.9)
    assert [each.source for each in coverage.covered] == ["cough"]
    assert coverage.left_out == {"codes": 1, "opposites": 1}
    assert "The words say different things" in client.get(f"{PAGES}/bulk").text


@pytest.mark.parametrize(("calibrated", "shown", "score"), [(True, "99%", 99), (False, "0.99", 0.99)])
def test_only_probabilities_are_shown_as_percentages(client, look_alikes, calibrated, shown, score):
    go_live(look_alikes, CHOICES, calibrated)
    for page in "annotate", "sheet", "bulk":
        text = client.get(f"{PAGES}/{page}").text
        assert f">{shown}<" in text, page
        assert (">99%<" in text) == calibrated, page
    assert reconciled(client, "left ovary")["score"] == score


@pytest.mark.parametrize(
    ("share", "said"), [(0.0, "Hardly any of the open terms"), (0.12, "12% of the open terms")]
)
def test_pages_say_how_many_open_terms_have_an_answer(client, look_alikes, share, said):
    look_alikes.train()  # the run that the imports asked for
    go_live(look_alikes, CHOICES, top1=0.997, top10=1.0, answerable_share=share)
    overview, models, progress = (client.get(PAGES + page).text for page in ("", "/models", "/progress"))
    assert said in overview
    assert ("Where the target lexicon has the translation, it comes first 99.7%" in overview) == bool(share)
    assert said in models
    assert f"≈ {share:.0%}" in progress
    assert all("assume that the target lexicon has the translation" in text for text in (models, progress))


def test_a_pair_accepted_in_bulk_is_marked_and_no_match(client, shop):
    numbered(shop, 60)
    drawn = accepting.draw(shop.session, shop.project, shop.admin, 0.9, 30)
    checked = {each.source for each in check_sample(shop, drawn)}
    accepting.accept(shop.session, shop.project, shop.admin, drawn.id)
    unseen = next(f"term {n}" for n in range(60) if f"term {n}" not in checked)
    seen, in_bulk = reconciled(client, min(checked)), reconciled(client, unseen)
    assert (seen["match"], seen["bulk"]) == (True, False)
    assert (in_bulk["match"], in_bulk["bulk"], in_bulk["description"]) == (False, True, "Accepted in bulk.")
    assert client.get(f"{API}/candidates", params={"term": unseen, "limit": 1}).json()["candidates"][0][
        "bulk"
    ]


def test_a_single_term_that_differs_only_in_case_is_meant(client, shop):
    shop.load("source", "Dry skin\nAIDS\nAids\nCôte\n")
    shop.load("target", "Peau sèche\nSIDA\n")
    go_live(shop, {"Dry skin": ("Peau sèche", 0.9)})

    def decide(source):
        return client.post(
            f"{API}/decisions", json={"source": source, "verdict": "accept", "target": "Peau sèche"}
        )

    assert decide("dry skin").is_success
    [first] = client.get(f"{API}/candidates?term=DRY skin&limit=1").json()["candidates"]
    assert (first["term"], first["score"]) == ("Peau sèche", 1)
    assert [decide(source).status_code for source in ("aids", "cote")] == [404, 404]


@pytest.mark.parametrize(("source", "preselected"), [("cough", True), ("left ovary", False)])
def test_enter_alone_never_accepts_a_contradiction(client, look_alikes, source, preselected):
    go_live(look_alikes, CHOICES)
    page = client.get(f"{PAGES}/annotate?concept={look_alikes.concept(source).id}").text
    assert ("data-preselected" in page) == preselected


def test_a_reviewer_sees_no_probability_beside_an_answer_that_the_model_never_ranked(client, look_alikes):
    go_live(look_alikes, CHOICES)
    look_alikes.set(needs_review=True)
    look_alikes.decide("cough", "accept", "toussotement", by=look_alikes.annotator)
    _, typed, ranked = client.get(f"{PAGES}/review/all").text.partition("</ol>")[0].split('<li class="choice')
    assert ("toussotement" in typed, "%" in typed, "97%" in ranked) == (True, False, True)


def test_progress_gives_the_drafts_figure_where_the_lexicon_has_no_answers(client, look_alikes):
    for share, shows_ranking in (0.0, False), (None, False), (0.5, True):
        go_live(look_alikes, CHOICES, top1=0.997, top10=0.997, draft_top1=0.365, answerable_share=share)
        page = client.get(f"{PAGES}/progress").text
        assert ("36.5%" in page, "99.7%" in page) == (True, shows_ranking)


def test_the_overview_expects_no_typing_where_a_memory_gives_the_candidates(client, look_alikes):
    look_alikes.load("memory", MEMORY)
    look_alikes.set(method="spelling")
    look_alikes.train()
    go_live(look_alikes, CHOICES, answerable_share=0.0)
    assert "their candidates come from the memory" in client.get(PAGES).text
