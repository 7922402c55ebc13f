"""Download a spreadsheet, edit it as people do, and upload it again."""

import pytest

from termloom.details import values
from termloom.store import About, State
from tests.support.dictionary_page import DictionaryPage, add_detail, details_of, text_of
from tests.support.ranked import go_live


def test_a_download_holds_the_filtered_view_with_ids(annotator):
    assert annotator.download("show=open").column("ID") == ["S5", "007"]
    assert annotator.download("q=acute").column("Translation (fr)") == ["toux aigue", "Fièvre aigue"]


@pytest.mark.on("sqlite", "postgres")
def test_just_the_edited_cells_are_applied_and_stale_rows_are_flagged(reviewer, shop):
    add_detail(shop, "S1", values.field("gender", "m", About.TARGET, "fièvre"))
    sheet = reviewer.download().set("S3", "toux aiguë").set("007", "éruption").set("S2", "accès")
    sheet.set("S1", "f", "Translation field: gender").set("S1", "pyrexie", "Other translations")
    shop.correct(shop.target("Fièvre aigue"), "fièvre brève")
    shop.decide("S4", "prefer", "aigue-marine")
    shop.decide("cold", "accept", "rhume")
    before = shop.exported()

    change = reviewer.upload(sheet).apply()
    assert change.stages == dict.fromkeys(["acute cough", "rash", "fever"], "applied") | {
        "acute fever": "flagged"
    }
    assert [shop.translations(id) for id in ("S1", "S2", "S3", "S4", "S5", "007")] == [
        *(["fièvre", "pyrexie"], ["fièvre brève"], ["toux aiguë"]),
        *(["aigue-marine", "aiguemarine"], ["rhume"], ["éruption"]),
    ]
    assert details_of(shop, "S1").fields(About.TARGET, "fièvre") == (("gender", "f"),)
    assert reviewer.upload(sheet).stages == {"acute fever": "flagged"}
    change.undo()
    assert shop.exported() == before


def test_a_draft_counts_only_if_it_is_approved_or_mended(annotator, shop):
    shop.load("source", "term\nitch\nache\n")
    shop.load("target", "rhume\néruption\nprurit\nmal\n")
    firsts = {"cold": "rhume", "rash": "éruption", "itch": "prurit", "ache": "mal"}
    go_live(shop, {source: (target, 0.9) for source, target in firsts.items()})
    add_detail(shop, "ache", values.forbidden("Mal"))
    sheet = annotator.download("show=open&drafts=true")
    assert sheet.column("Draft") == [None, "rhume", "prurit", "éruption"]
    annotator.upload(sheet.set("S5", "X", "Approve draft").set("007", "éruption cutanée", "Draft")).apply()
    assert [shop.translations(source) for source in firsts] == [["rhume"], ["éruption cutanée"], [], []]


def test_the_review_rules_hold_for_a_spreadsheet(annotator, reviewer, shop):
    shop.set(needs_review=True, blind_percent=100)
    sheet = annotator.download().set("S1", "pyrexie").set("S5", "rhume").set("S3", "cough", "Term (en)")
    before, change = shop.exported(), annotator.upload(sheet.set("S4", "A stone.", "Definition")).apply()
    assert {
        label: row.force if row.stage == "applied" else row.stage for label, row in change.rows.items()
    } == {
        "fever": "proposal",
        "cold": "blind",
        "acute cough": "flagged",
        "aquamarine": "flagged",
    }
    assert shop.exported() == before
    assert change.open(reviewer).status_code == 404
    change.undo()
    assert (shop.status("S1").review, shop.status("cold").first_opinion_by) == (None, None)


@pytest.mark.parametrize(("delimiter", "encoding"), [(",", "utf-8-sig"), (";", "cp1252"), ("\t", "utf-16")])
def test_it_may_come_back_as_text_with_an_id_made_a_number(annotator, delimiter, encoding):
    sheet = annotator.download().set("007", "éruption; légère").set("007", 7, "ID")
    sheet.sheet.insert_rows(1)
    sheet.sheet["A1"] = "For Monday"
    [row] = annotator.upload(sheet.as_text(delimiter, encoding)).rows.values()
    assert (row.label, row.stage, row.alterations[0][2]) == ("rash", "ready", ["éruption; légère"])


def test_what_a_spreadsheet_program_has_spoilt_is_flagged(annotator, shop):
    for source, text in ("cold", "=1+1"), ("rash", "1-2"), ("S4", "β-bloquant"):
        shop.decide(source, "prefer", text)
    sheet = annotator.download()
    assert sheet.cell("S5", "Translation (fr)").data_type == "s"
    assert annotator.upload(sheet).stages == {}
    change = annotator.upload(sheet.set("S5", "2").set("007", "02-Jan").as_text(";", "cp1252"))
    assert change.stages == dict.fromkeys(["cold", "rash", "aquamarine"], "flagged")


def test_rows_and_columns_may_be_sorted_deleted_and_added(annotator, shop):
    sheet = annotator.download().set("S1", "pyrexie")
    table = [[*reversed(row), "mine"] for row in sheet.sheet.values]
    sheet.sheet.delete_rows(1, len(table))
    for row in table[0], *reversed(table[2:]):
        sheet.sheet.append(row)
    change = annotator.upload(sheet).apply()
    assert (change.stages, shop.state("S3")) == ({"fever": "applied"}, State.TRANSLATED)
    assert "not read: “mine”" in text_of(change.open())


def test_a_column_that_was_sorted_alone_is_flagged(annotator):
    sheet = annotator.download("show=translated")
    for id, text in zip(sheet.column("ID"), reversed(sheet.column("Translation (fr)")), strict=True):
        sheet.set(id, text)
    assert list(annotator.upload(sheet).stages.values()) == ["flagged"] * 4


def test_the_target_lexicon_makes_the_round_too(reviewer, shop):
    sheet = reviewer.download("side=target&q=toux")
    reviewer.upload(sheet.set(sheet.column("ID")[0], "toux aiguë", "Term (fr)")).apply()
    assert shop.translations("S3") == ["toux aiguë"]


def test_a_working_copy_that_is_dropped_on_the_overview_is_compared_too(reviewer, client, shop):
    file = {"file": ("edited.xlsx", reviewer.download().set("S5", "rhume").saved())}
    assert DictionaryPage(shop, client).preview("/imports", file, role="seed").stages == {"cold": "ready"}


def test_a_file_from_elsewhere_is_refused_with_the_cause(reviewer, client, shop):
    sibling = DictionaryPage(shop.add_language("es"), client).download().saved()
    files = {sibling: "another project", b"en,fr\na,b\n": "has no column", b"": "", sibling[:900]: "damaged"}
    for content, message in files.items():
        response = reviewer.post("/mass-changes/spreadsheet", {"file": ("x.xlsx", content)})
        assert response.status_code == 422
        assert message in text_of(response)


def test_a_translators_remark_is_flagged_and_not_taken_for_a_translation(reviewer):
    sheet = reviewer.download().set("S1", "???").set("S5", "TODO").set("007", "Do not translate")
    change = reviewer.upload(sheet.set("S2", "n/a", "Other translations").set("S3", "toux ?"))
    flagged = [label for label, row in change.rows.items() if "looks like a remark" in row.remark]
    assert (flagged, change.stages["acute cough"]) == (["acute fever", "cold", "fever", "rash"], "ready")


def test_a_bar_parts_translations_unless_the_term_had_it(reviewer, shop):
    shop.decide("007", "accept", "a|b")
    sheet = reviewer.download().set("S5", "rhume | coryza").set("007", "a|c")
    reviewer.upload(sheet).apply()
    assert (shop.translations("S5"), shop.translations("007")) == (["rhume", "coryza"], ["a|c"])
    assert reviewer.upload(sheet).stages == {}


def test_a_row_whose_state_alone_was_edited_is_flagged(reviewer):
    sheet = reviewer.download().set("S1", "retired", "State").set("S5", "done", "State").set("S5", "rhume")
    change = reviewer.upload(sheet)
    assert change.stages == {"fever": "flagged", "cold": "ready"}
    assert "“State” is not read" in change.rows["fever"].remark


def test_another_languages_working_copy_is_no_seed_list(reviewer, client, shop):
    file = {"file": ("edited.xlsx", reviewer.download().saved())}
    response = DictionaryPage(shop.add_language("es"), client).post("/imports", file)
    assert (response.status_code, "another project, the French one" in response.text) == (422, True)


def test_one_refused_file_is_named_and_none_of_the_others_is_taken(reviewer, client, shop):
    spanish = DictionaryPage(shop.add_language("es"), client)
    contents = {
        "notes.txt": b"The patient had a fever and a dry cough for two weeks.",
        "terms.csv": b"en,es\nfever,fiebre\n",
        "french.xlsx": reviewer.download().saved(),
    }
    response = spanish.post("/imports", [("file", each) for each in contents.items()])
    assert client.get(f"/api/v1{spanish.base}/imports").json()["items"] == []
    assert "No file was taken. “french.xlsx” comes from the Dictionary page" in text_of(response)
