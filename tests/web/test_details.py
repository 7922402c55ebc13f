"""Fields, forbidden terms, marks and parents, on the pages and over REST."""

import html
import re

import pytest

from termloom.accounts import members
from termloom.details import values
from termloom.imports import taking_back
from termloom.store import About, ProjectRole, State
from tests.support.dictionary_page import DictionaryPage, add_detail, details_of, text_of

API = "/api/v1/projects/med"


def patch(page, id, **changes):
    page.shop.session.commit()
    response = page.client.patch(f"{API}/terms/{id}", json=changes)
    page.shop.session.expire_all()
    return response


def get(page, path):
    page.shop.session.commit()
    return page.client.get(page.base + path).raise_for_status()


def concept_path(shop, name):
    return f"/concepts/{shop.concept(name).id}"


def card(page, name):
    return get(page, f"/annotate?concept={page.shop.concept(name).id}")


def values_named(name, response):
    return list(map(html.unescape, re.findall(rf'name="{name}" value="(.*?)"', response.text)))


def part(response, id):
    return " ".join(
        re.sub("<.*?>", "", re.search(rf'id="{id}".*?>(.*?)</(ul|dl)>', response.text, re.DOTALL)[1]).split()
    )


def link(shop, **parents):
    for child, parent in parents.items():
        add_detail(shop, child, values.parent(parent))


def test_fields_are_added_mended_and_removed_on_a_concepts_page(annotator, shop):
    here, subject = concept_path(shop, "S1"), '{"about": "target", "term": "fièvre"}'
    annotator.post(f"{here}/fields", new_name="note", new_text="<b>hot</b>")
    annotator.post(f"{here}/fields", new_name="gender", new_text="m", new_subject=subject)
    page = get(annotator, here)
    assert "added the note “<b>hot</b>”" in text_of(page)
    form = {"shown": values_named("shown", page), "text": ["", "f"]}
    annotator.post(f"{here}/fields", **form)
    assert details_of(shop, "S1").all == (values.field("gender", "f", About.TARGET, "fièvre"),)
    assert "changed it meanwhile" in text_of(annotator.post(f"{here}/fields", **form))


@pytest.mark.on("sqlite", "postgres")
def test_details_are_changed_over_rest_and_follow_a_correction(reviewer):
    field = {"name": "part of speech", "text": "noun", "about": "source", "term": "fever"}
    added = {"fields": [field], "forbidden": [{"term": "chaleur", "about": "target"}], "parents": ["X:1"]}
    patch(reviewer, "S1", add=added)
    assert patch(reviewer, "S1", add=added).json().items() >= added.items()
    [found] = reviewer.client.get(f"{API}/terms?field=part of speech&value=noun&mark=forbidden").json()[
        "items"
    ]
    assert found.items() >= added.items()

    noted = field | {"name": "note"}
    changed = patch(reviewer, "S1", term="pyrexia", remove=added, add={"fields": [noted]}).json()
    assert [changed[name] for name in added] == [[noted | {"term": "pyrexia"}], [], []]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"add": {"fields": [{"name": " ", "text": "x"}]}}, "needs a name"),
        ({"add": {"fields": [{"name": "a", "text": "x", "about": "target", "term": "y"}]}}, "no target term"),
        ({"add": {"forbidden": [{"term": "Fièvre"}]}}, "Reject it first"),
        ({"add": {"forbidden": [{"term": "fever", "about": "source"}]}}, "Retire it first"),
        ({"add": {"parents": ["fever"]}}, "its own parent"),
        ({"remove": {"parents": ["S2"]}}, "lacks the parent"),
        ({"do_not_translate": True}, "Reopen the term first"),
    ],
)
def test_a_detail_that_makes_no_sense_is_refused_with_all_else(reviewer, shop, changes, message):
    assert message in patch(reviewer, "S1", new_synonym="pyrexia", **changes).json()["error"]["message"]
    assert (details_of(shop, "S1").all, shop.concept("S1").synonyms) == ((), [])


def test_a_reviewer_forbids_a_term_and_whoever_types_it_is_warned(reviewer, annotator, shop):
    here = concept_path(shop, "cold")

    def typing(source, text):
        return text_of(get(annotator, f"/annotate/search?concept={shop.concept(source).id}&q={text}"))

    assert annotator.post(f"{here}/details", forbid="coup de froid").status_code == 403
    reviewer.post(f"{here}/details", forbid="coup de froid")
    shop.load("source", "id\tterm\nS6\tCommon cold\nS7\tscolding\n")
    assert "Forbidden coup de froid" in text_of(card(annotator, "cold"))
    assert "forbidden as a translation of this term" in typing("cold", "Coup de froid")
    assert "“coup de froid” is forbidden as a translation of “cold”" in typing("S6", "l’coup de froid banal")
    assert "forbidden" not in typing("S7", "coup de froid") + typing("S6", "beaucoup de froid")

    answer = {"verdict": "accept", "text": "coup de froid", "version": shop.project.revision}
    assert "is forbidden" in text_of(annotator.post(f"{here}/decide", **answer))
    [ban] = values_named("remove", get(reviewer, here))
    assert annotator.post(f"{here}/details", remove=ban).status_code == 403
    reviewer.post(f"{here}/details", remove=ban)
    annotator.post(f"{here}/decide", **answer)
    assert shop.translations("cold") == ["coup de froid"]


def test_a_term_that_the_target_lexicon_forbids_is_warned_of_for_any_source(annotator, shop):
    shop.load("target", "id\tterm\tforbidden\nT1\trhume\tcoup de froid\n")
    found = get(annotator, f"/annotate/search?concept={shop.concept('rash').id}&q=coup de froid")
    assert "use “rhume” instead" in text_of(found)
    assert "Use “rhume” instead" in text_of(annotator.edit("rash", "", "coup de froid"))


def test_a_marked_term_leaves_every_queue_and_takes_no_translation(reviewer, annotator, client, shop):
    spanish, mark = shop.add_language("es"), f"{concept_path(shop, 'cold')}/details"
    assert "Other languages share" in text_of(reviewer.post(mark, do_not_translate=True))
    members.set_role(shop.session, spanish.project, shop.annotator, ProjectRole.ANNOTATOR)
    assert annotator.post(mark, do_not_translate=True).status_code == 403

    admin = DictionaryPage(shop, client)
    admin.post(mark, do_not_translate=True)
    assert shop.state("cold") is spanish.state("cold") is State.UNTRANSLATED
    assert ("cold", "cold") in shop.exported()
    assert annotator.client.post(f"{API}/queue/next").json()["term"] == "rash"
    assert "is marked “do not translate”" in text_of(card(annotator, "cold"))
    answer = {"id": "S5", "verdict": "accept", "target": "rhume"}
    assert "do not translate" in client.post(f"{API}/decisions", json=answer).text
    shop.load("seed", "id\ten\tfr\nS5\tcold\trhume\n")
    assert shop.translations("cold") == []

    assert patch(admin, "S5", do_not_translate=False).json()["state"] == spanish.state("cold") == "open"


def test_the_card_shows_the_fields_that_help_to_decide(annotator, shop):
    add_detail(shop, "cold", values.field("part_of", "UBERON:0001004"))
    for name in "created by", "ward", "cross reference", "context":
        add_detail(shop, "cold", values.field(name, "x"))
    add_detail(shop, "cold", values.field("part of speech", "y", About.SOURCE, "cold"))
    assert part(card(annotator, "cold"), "fields") == "contextxpart of speechywardx"


@pytest.mark.on("sqlite", "postgres")
def test_the_card_shows_parents_and_siblings_in_spite_of_a_cycle_and_a_missing_parent(annotator, shop):
    link(shop, cold="S1", rash="fever", S2="S1", S1="S5")
    link(shop, cold="nowhere")
    shop.set(blind_percent=100)
    shop.decide("rash", "accept", "éruption")
    shown = card(annotator, "cold")
    assert part(shown, "parents").startswith("fever → fièvre")
    assert part(shown, "siblings") == "acute fever → Fièvre aiguerash"
    assert "nowhere Not in the lexicon" in text_of(get(annotator, concept_path(shop, "cold")))
    assert "3 children" in text_of(get(annotator, concept_path(shop, "fever")))


@pytest.mark.on("sqlite", "postgres")
def test_a_parent_that_is_named_by_its_term_keeps_its_children_when_corrected(reviewer, shop):
    shop.load("source", "id\tterm\nS8\trash\n")
    link(shop, S1="cold", S2="rash")
    patch(reviewer, "S5", term="common cold")
    patch(reviewer, "S8", term="eruption")
    assert details_of(shop, "S1").parents + details_of(shop, "S2").parents == ["common cold", "rash"]


@pytest.mark.on("sqlite", "postgres")
def test_the_queue_keeps_to_a_branch_until_that_is_done_or_taken_back(annotator, shop):
    shop.load("source", "id\tterm\nB1\tskin\n")
    link(shop, rash="S1", S1="B1", B1="007")

    def next_term():
        return annotator.client.post(f"{API}/queue/next").json()

    assert annotator.post("/annotate/queue", branch="nothing").status_code == 404
    annotator.post("/annotate/queue", branch="skin")
    for term in "rash", "skin":
        assert next_term()["term"] == term
        shop.decide(term, "none")
    assert next_term()["left"]["outside_search"] == 1
    assert "No open term is left in the branch “skin”" in text_of(get(annotator, "/annotate"))

    upload = shop.load("source", "id\tterm\nB2\teye\n")
    annotator.client.put(f"{API}/queue", json={"order": "file", "branch": "B2"})
    taking_back.take_back(shop.session, shop.project, upload)
    assert next_term()["term"] == "cold"


def test_a_parent_is_named_by_id_or_term_and_heads_a_branch_of_the_dictionary(annotator, shop):
    shop.load("source", "term\nsign\n")
    for child, parent in ("S1", shop.concept("sign").public_id), ("S2", "fever"):
        annotator.post(f"{concept_path(shop, child)}/details", parent=parent)
    assert details_of(shop, "S1").parents + details_of(shop, "S2").parents == ["sign", "S1"]
    assert annotator.download("branch=sign").column("Term (en)") == ["acute fever", "fever", "sign"]


def test_guidelines_keep_their_lines_and_can_be_cleared(annotator, client, shop):
    admin, text = DictionaryPage(shop, client), "No <i>plurals</i>.\r\n\r\n" + "x" * 600
    admin.post("/settings", guidelines=text)
    assert client.get(API).json()["guidelines"] == text.replace("\r", "")
    assert "No <i>plurals</i>." in text_of(card(annotator, "cold"))
    assert client.patch(API, json={"guidelines": "x" * 5001}).status_code == 422
    admin.post("/settings", guidelines="")
    assert shop.project.settings.guidelines == ""
