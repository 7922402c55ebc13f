"""Pairs accepted in bulk and near matches, in every export."""

import pytest

from termloom import projects
from termloom.bulk import accepting
from termloom.decisions.review_rules import Voice
from termloom.exports import exporting
from termloom.formats.writers import FORMATS, Dictionary, ExportedConcept, ExportedTarget, Omissions
from tests.support.ranked import check_sample, numbered
from tests.support.workshop import table

RECORDS = [
    ExportedConcept(
        "tl-1",
        "S1",
        "fever",
        translations=[ExportedTarget("fièvre", in_bulk=True), ExportedTarget("pyrexie")],
    ),
    ExportedConcept("tl-2", "S2", "dry cough", near_matches=[ExportedTarget("toux", relation="broader")]),
]


def written(name, records=RECORDS):
    omissions = Omissions()
    content = b"".join(FORMATS[name].file(Dictionary("med", "med", ("en", "fr"), records), omissions))
    return content.decode(), {each.what: each.number for each in omissions}


@pytest.mark.parametrize(
    ("name", "in_bulk", "near"),
    [
        ("tsv", "fièvre\tS1\tpreferred\t\t\tyes", "toux\tS2\tbroader"),
        ("csv", "fièvre,S1,preferred,,,yes", "toux,S2,broader"),
        ("tbx", "<note>Accepted in bulk</note></tig>", "<note>Near match in fr (broader): toux</note>"),
        ("tbx3", "<note>Accepted in bulk</note></termSec>", "<note>Near match in fr (broader): toux</note>"),
        ("babelon", "fièvre\tEXACT\tAccepted in bulk", "toux\tBROADER"),
        ("skos", 'editorialNote "Accepted in bulk: fièvre"', 'skos:broadMatch [ skos:prefLabel "toux"@fr ]'),
        ("jsonl", '"preferred", "accepted_in_bulk": true', '"text": "toux", "relation": "broader"'),
    ],
)
def test_a_format_with_room_says_both(name, in_bulk, near):
    text, omissions = written(name)
    assert (text.count(in_bulk), text.count(near), "Near matches" in omissions) == (1, 1, False)


def test_the_others_count_what_they_cannot_say():
    for name in "omegat", "deepl", "babelon-synonyms":
        text, omissions = written(name)
        assert ("toux" in text, omissions["Near matches"]) == (False, 1)
    assert written("omegat")[0].endswith("fever\tfièvre\tAccepted in bulk\nfever\tpyrexie\n")
    assert written("deepl")[1]["“Accepted in bulk” marks"] == 1
    further = ExportedConcept("tl-1", "S1", "fever", translations=RECORDS[0].translations[::-1])
    assert written("babelon-synonyms", [further])[0].endswith("S1\tfièvre\tAccepted in bulk\n")
    forbidden = ExportedConcept("tl-1", None, "a", near_matches=[ExportedTarget("b\uffff", relation="close")])
    assert written("tbx", [forbidden])[1] == {"Near matches": 1}


def test_a_near_match_never_comes_back_as_a_pair(small):
    small.decide("fever", "accept", "fièvre")
    small.decide("fever", "close", "pyrexie")
    small.decide("acute bronchitis", "narrower", "bronchiolite aiguë")
    small.decide("S3", "broader", "toux")
    original = small.project
    for name in "tsv", "tbx", "skos", "jsonl", "babelon", "omegat":
        export = exporting.export(small.session, original, name)
        content = b"".join(export.content)
        assert name == "omegat" or "bronchiolite aiguë" in content.decode()
        small.project = projects.create(small.session, name, original.languages)
        small.load("seed", content, export.file_name)
        assert small.exported() == [("fever", "fièvre")], name


def test_the_dictionary_and_the_log_show_how_each_pair_came_about(shop):
    numbered(shop, 12)
    drawn = accepting.draw(shop.session, shop.project, shop.admin, 0.98, 10)
    check_sample(shop, drawn)
    accepting.accept(shop.session, shop.project, shop.admin, drawn.id)
    projects.change(shop.session, shop.project, projects.Changes(blind_percent=100, needs_review=True))
    shop.decide("S11", "accept", "autre", shop.admin, voice=Voice.ANNOTATOR)

    def rows(name):
        return table(b"".join(exporting.export(shop.session, shop.project, name).content).decode())

    assert sorted(row["accepted_in_bulk"] for row in rows("tsv")) == [""] * 10 + ["yes"]
    footings = [
        [row[name] for name in ("blind", "proposed", "ruling", "bulk_id")] for row in rows("decisions")
    ]
    assert footings[9:] == [["", "", "yes", ""], ["", "", "", str(drawn.id)], ["yes", "yes", "", ""]]
