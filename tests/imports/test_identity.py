"""Which stored concept a row means."""

import io

import pytest

from termloom.candidates import offers
from termloom.candidates.ranking import Ranked, Ranking
from termloom.exports import exporting
from termloom.imports import previews, uploads
from termloom.imports.choices import ImportChoices
from termloom.lexicon import lookup, searching
from termloom.store import FileRole, Origin, Side

pytestmark = pytest.mark.on("sqlite", "postgres")

NAMESAKES = "id,term,definition\nT1,avocat,Juriste.\nT2,avocat,Fruit.\n"


def definitions(shop, *sources):
    return [shop.entry(source).exact[0].term.concept.definition for source in sources]


def offered(shop, source, text):
    term = shop.target(text)
    ranking = Ranking([Ranked(text, 0.9, term.origin, term.id)])
    return offers.offer(shop.session, shop.project, [shop.concept(source)], ranking, 9)


def warnings(shop, role, content):
    stream = io.BytesIO(content.encode())
    upload = uploads.receive(shop.session, shop.project, FileRole(role), "a.csv", stream, ImportChoices())
    return " ".join(previews.of_upload(shop.session, shop.project, upload, ImportChoices()).layout.warnings)


def test_two_ids_of_one_spelling_are_two_concepts(shop):
    shop.load("seed", "id,source,target\nC:1,cold,rhume\n")
    second = "id,source,target\nC:2,cold,froid\n"
    assert "concepts of their own" in warnings(shop, "seed", second)
    shop.load("seed", second)
    assert (shop.translations("C:1"), shop.translations("C:2")) == (["rhume"], ["froid"])


def test_a_synonym_under_another_id_is_another_concept(shop):
    shop.load("source", "id,term,synonyms\nX:1,multiple sclerosis,MS\n")
    shop.load("seed", "id,source,target\nY:7,MS,rétrécissement mitral\n")
    assert shop.exported() == [("MS", "rétrécissement mitral")]


@pytest.mark.parametrize("seeds", ["en,fr\nMS,RM\ngout,goutte\n", "id,en,fr\n1,MS,RM\n2,gout,goutte\n"])
def test_an_abbreviation_alone_does_not_name_the_concept_that_lists_it(shop, seeds):
    shop.load("source", "id,term,synonyms\n101,multiple sclerosis,MS\n102,fever,pyrexia\n103,gout,\n")
    shop.load("seed", seeds)
    shop.load("seed", "source,target\npyrexia,fièvre\n")
    assert dict(shop.exported()) == {"MS": "RM", "gout": "goutte", "fever": "fièvre"}


def test_a_spelling_with_two_definitions_is_two_concepts(shop):
    for _ in range(2):
        upload = shop.load("seed", "en,fr,definition\ncold,rhume,An infection.\ncold,froid,Not warm.\n")
        assert (shop.terms("source"), upload.report["skipped"]) == (["cold", "cold"], 0)


def test_a_preview_says_that_another_translation_replaces_nothing(shop):
    shop.load("seed", "id,source,target\nC:1,left kidney,rein droit\n")
    said = warnings(shop, "seed", "id,source,target\nC:1,left kidney,rein gauche\n")
    assert "“rein gauche” in place of “rein droit”" in said


@pytest.mark.parametrize("stored", [None, "term\navocat\n", NAMESAKES])
def test_each_translation_keeps_its_own_definition(shop, stored):
    if stored:
        shop.load("target", stored)
    seeds = "en,fr,Definition (fr)\nlawyer,avocat,Juriste.\navocado,avocat,Fruit.\nadvocaat,avocat,\n"
    for _ in range(2):
        shop.load("seed", seeds)
        assert definitions(shop, "lawyer", "avocado", "advocaat") == ["Juriste.", "Fruit.", None]
        assert len(shop.terms("target")) == 3
    export = exporting.export(shop.session, shop.project, "jsonl")
    lines = b"".join(export.content).decode().splitlines()
    assert [("avocado" in line, "Fruit." in line) for line in lines].count((True, True)) == 1


def test_terms_with_the_same_translation_share_its_concept(shop):
    shop.load("target", "id,term,definition\nT1,fièvre,Chaud.\n")
    shop.load("seed", "en,fr\nfever,fièvre\npyrexia,fièvre\ncough,toux\ntussis,toux\n")
    assert shop.terms("target") == ["fièvre", "toux"]


def test_both_namesakes_are_offered_and_either_can_be_chosen(shop):
    shop.load("source", "avocado\nlawyer\n")
    shop.load("target", NAMESAKES)
    first, second = offered(shop, "avocado", "avocat")
    assert (first.term.concept.own_id, second.term.concept.own_id) == ("T1", "T2")
    assert len(searching.best_terms(shop.session, shop.project, Side.TARGET, "avocat", 9)) == 2
    shop.decide("avocado", "reject", first.term)
    assert [each.term for each in offered(shop, "avocado", "avocat")] == [second.term]
    shop.decide("avocado", "accept", second.term)
    shop.decide("lawyer", "accept", first.term)
    assert definitions(shop, "lawyer", "avocado") == ["Juriste.", "Fruit."]
    assert [each.approved for each in offered(shop, "avocado", "avocat")] == [True]


@pytest.mark.parametrize("ids", ["1 2 3", "HP:1 HP:2 HP:3"])
def test_a_seed_list_with_its_own_running_numbers_matches_by_spelling(shop, ids):
    rows = zip(ids.split(), ("fever", "cough", "rash"), strict=True)
    shop.load("source", "id,term\n" + "".join(f"{id},{term}\n" for id, term in rows))
    seeds = "id,source,target\n1,rash,éruption\n2,fever,fièvre\n"
    assert "numbers in the column “id” are not the ids" in warnings(shop, "seed", seeds)
    assert shop.load("seed", seeds).report["skipped"] == 0
    assert shop.terms("source") == ["cough", "fever", "rash"]
    assert shop.translations(ids.split()[0]) == ["fièvre"]


def test_a_second_numbered_list_adds_its_own_terms(shop):
    shop.load("seed", "id,source,target\n1,rash,éruption\n2,fever,fièvre\n")
    shop.load("seed", "id,source,target\n1,gout,goutte\n2,cough,toux\n")
    assert len(shop.exported()) == 4


def test_a_seed_lists_numbers_give_way_to_the_ids_of_a_later_lexicon(shop):
    shop.load("seed", "id,source,target\n1,rash,éruption\n2,fever,fièvre\n")
    shop.load("source", "id,term\nHP:1,fever\nHP:2,rash\n")
    assert (shop.terms("source"), shop.translations("HP:1")) == (["fever", "rash"], ["fièvre"])


def test_a_draft_of_a_target_lexicon_is_offered_and_labelled(shop):
    shop.load("source", "cough\n")
    assert shop.load("target", "term,status\ntoux,draft\nrhume,\n").report["added"] == 2
    assert "toux" in lookup.targets_by_spelling(shop.session, shop.project)
    [candidate] = offered(shop, "cough", "toux")
    assert (candidate.origin, candidate.draft) == (Origin.DRAFT, True)


def test_the_report_calls_a_row_joined_only_if_it_was(shop):
    shop.load("source", "id,term\nA,fever\n")
    report = shop.load("source", "id,term\nA,fever\nA,ague\nB,cough\nB,tussis\n", release=False).report
    assert [row["text"] for row in report["merged"]["rows"]] == shop.concept("B").synonyms == ["tussis"]
    assert [skip["text"] for skip in report["skips"]] == ["ague"]
