import csv
import io
import re
import weakref
import zipfile
from typing import get_args
from xml.etree import ElementTree

import pytest
from typer.testing import CliRunner

from termloom import cli
from termloom.cli.export import FormatName
from termloom.exports import exporting
from termloom.formats.writers import FORMATS, Dictionary, ExportedConcept, ExportedTarget, Omissions, xlsx
from termloom.store import Import
from tests.support.workshop import table

EXPORT = "/api/v1/projects/med/export"
FORMULAS = ["=1+1", "+ sign", "-ase", "@home", "{=A1}", "<r></r></is><f>1+1</f><is><r></r>"]


@pytest.fixture
def translated(small):
    """A concept with two translations, two of one spelling, one kept, one open and a rejected pair."""
    small.load("source", "id\tterm\tsynonyms\tdefinition\nS6\t#tag\thash|label\tA mark.\n")
    for source, target in ("S1", "pyrexie"), ("S3", "rhume"), ("S4", "froid"), ("S6", "mot-dièse"):
        small.decide(source, "accept", target)
    small.decide("fever", "prefer", "fièvre")
    small.decide("fever", "reject", "toux")
    small.decide("cough", "keep")
    return small


def download(client, name):
    return client.get(EXPORT, params={"format": name}).raise_for_status()


def content_of(shop, name):
    return b"".join(exporting.export(shop.session, shop.project, name).content)


def text_of(shop, name):
    return content_of(shop, name).decode()


def left_out(shop, name):
    omissions = exporting.omissions(shop.session, shop.project, [FORMATS[name]])[name]
    return {each.what: each.number for each in omissions}


def written(name, records):
    omissions = Omissions()
    content = b"".join(FORMATS[name].file(Dictionary("med", "med", ("en", "fr"), records), omissions))
    return content, {each.what: each.number for each in omissions}


def sheet(content, number=1):
    return ElementTree.fromstring(
        zipfile.ZipFile(io.BytesIO(content)).read(f"xl/worksheets/sheet{number}.xml")
    )


def test_the_page_offers_every_format(client_of, translated):
    client = client_of(translated.member("reviewer", "reviewer"))
    links = re.findall(r'href="(/projects/med/export/([\w-]+))"', client.get("/projects/med/export").text)
    assert [name for _, name in links] == list(FORMATS) == list(get_args(FormatName))
    for link, name in links:
        response = client.get(link).raise_for_status()
        assert response.headers["content-disposition"] == f'attachment; filename="med{FORMATS[name].suffix}"'
        assert response.headers["content-type"].startswith(FORMATS[name].media_type)
        # A workbook holds the time at which it was made.
        assert name == "xlsx" or response.content == content_of(translated, name)


def test_an_empty_project_can_be_exported(client, shop):
    assert "Nothing is translated yet" in client.get("/projects/med/export").text
    for name in FORMATS:
        assert (download(client, name).status_code, left_out(shop, name)) == (200, {})


def test_an_unknown_format_is_refused_with_the_choices(client):
    for path in f"{EXPORT}?format=pdf", f"{EXPORT}/omissions?format=pdf", "/projects/med/export/pdf":
        response = client.get(path)
        assert (response.status_code, "tbx3, tmx, omegat" in response.text) == (422, True)


def test_a_table_has_one_row_for_each_approved_pair(translated):
    assert [list(row.values()) for row in table(text_of(translated, "tsv"))] == [
        ["fever", "fièvre", "S1", "preferred", "", "", ""],
        ["fever", "pyrexie", "S1", "admitted", "", "", ""],
        ["cough", "cough", "S2", "untranslated", "", "", ""],
        ["cold", "rhume", "S3", "preferred", "", "", ""],
        ["cold", "froid", "S4", "preferred", "", "", ""],
        ["#tag", "mot-dièse", "S6", "preferred", "hash|label", "A mark.", ""],
    ]


def test_deepl_gets_each_source_once(translated):
    assert text_of(translated, "deepl") == "fever\tfièvre\ncough\tcough\ncold\trhume\n#tag\tmot-dièse\n"
    assert left_out(translated, "deepl") == {
        "Further translations": 1,
        "Pairs": 1,
        "Ids": 4,
        "Source synonyms": 2,
        "Source definitions": 1,
        "“Kept untranslated” marks": 1,
    }
    translated.decide("S3", "reopen")
    assert "cold\tfroid\n" in text_of(translated, "deepl")


def test_babelon_lists_open_terms_and_leaves_synonyms_to_its_template(translated):
    rows = table(text_of(translated, "babelon"))
    assert [(row["subject_id"], row["translation_status"], row["translation_value"]) for row in rows] == [
        ("S1", "OFFICIAL", "fièvre"),
        ("S2", "OFFICIAL", "cough"),
        ("S3", "OFFICIAL", "rhume"),
        ("S4", "OFFICIAL", "froid"),
        ("S5", "NOT_TRANSLATED", ""),
        ("S6", "OFFICIAL", "mot-dièse"),
        ("S6", "NOT_TRANSLATED", ""),
    ]
    template = text_of(translated, "babelon-synonyms").splitlines()
    assert template[1:] == ["ID\tAL oboInOwl:hasExactSynonym@fr\t>A rdfs:comment", "S1\tpyrexie\t"]


def test_the_page_and_the_api_say_what_is_left_out(client, translated):
    page = client.get("/projects/med/export?counted=true").text
    assert "OmegaT skips a line that starts with #" in page
    assert "Leaves nothing out" in page
    response = download(client, "omegat")
    assert "#tag" not in response.text
    described = client.get(response.url.join(response.links["describedby"]["url"])).json()
    assert {"what": "Pairs", "count": 1, "reason": "OmegaT skips a line that starts with #"} in (
        described["omissions"]
    )


def test_the_command_lists_what_is_left_out_apart_from_the_file(translated, settings, monkeypatch):
    monkeypatch.setenv("TERMLOOM_DATA_DIR", str(settings.data_dir))
    monkeypatch.setenv("TERMLOOM_DATABASE_URL", settings.database_url or "")
    result = CliRunner().invoke(cli.app, ["export", "med", "--format", "deepl"])
    assert result.stdout_bytes == content_of(translated, "deepl")
    assert "Left out: Further translations (1): DeepL takes one per term." in result.stderr


def test_no_term_is_a_formula_in_a_spreadsheet(shop):
    shop.load("source", "id\tterm\n" + "".join(f"{text}\t{text}\n" for text in FORMULAS))
    for text in FORMULAS:
        shop.decide(text, "accept", text)

    for name in "csv", "decisions-csv":
        content = content_of(shop, name)
        cells = {cell for row in csv.reader(io.StringIO(content.decode())) for cell in row}
        assert content.startswith(b"\xef\xbb\xbf")
        assert {"'=1+1", "'+ sign", "'-ase", "'@home"} <= cells
        assert not [cell for cell in cells if cell.startswith(tuple("=+-@"))]

    workbook = sheet(content_of(shop, "xlsx"))
    assert workbook.find(".//{*}f") is None
    assert {cell.get("t") for cell in workbook.iterfind(".//{*}c")} == {"inlineStr"}
    assert ["".join(row[0].itertext()) for row in workbook.iterfind(".//{*}row")][1:] == FORMULAS
    assert [row["source"] for row in table(text_of(shop, "tsv"))] == FORMULAS


def test_the_log_holds_undone_decisions_too(small):
    small.undo(small.decide("fever", "accept", "toux", by=small.annotator, rank=2))
    first, second = table(text_of(small, "decisions"))
    seen = [first[name] for name in ("user", "verdict", "concept_id", "source", "target", "rank")]
    assert seen == ["annotator", "accept", "S1", "fever", "toux", "2"]
    assert re.fullmatch(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ", first["created_at"])
    assert (second["verdict"], second["undoes"]) == ("undo", first["id"])


def test_an_unfinished_import_is_in_no_export(translated):
    before = [text_of(translated, name) for name in ("tsv", "babelon")]
    upload = translated.load(
        "seed", "source,target,id,source_synonyms\nfever,chaleur,S1,heat\ngout,goutte,,\n"
    )
    assert "chaleur" in text_of(translated, "tsv")
    translated.session.get_one(Import, upload.id).revision = None
    translated.session.commit()
    assert [text_of(translated, name) for name in ("tsv", "babelon")] == before


def test_batches_do_not_split_a_concept(translated, monkeypatch):
    whole = text_of(translated, "jsonl")
    monkeypatch.setattr("termloom.exports.records.BATCH", 1)
    assert text_of(translated, "jsonl") == whole


@pytest.mark.parametrize("name", ["tsv", "tbx", "tmx", "omegat", "deepl", "babelon", "skos", "jsonl"])
def test_the_records_are_never_all_in_memory(name, monkeypatch):
    monkeypatch.setattr("termloom.formats.spool._BATCH", 10)
    alive, most = weakref.WeakValueDictionary(), 0

    def records():
        nonlocal most
        for n in range(200):
            alive[n] = record = ExportedConcept(f"tl-{n}", None, "a", translations=[ExportedTarget("b")])
            most = max(most, len(alive))
            yield record

    assert b"".join(FORMATS[name].file(Dictionary("med", "med", ("en", "fr"), records()), Omissions()))
    assert most <= 20


def test_what_exceeds_a_formats_limits_is_left_out_and_counted():
    long = ExportedConcept(
        "tl-1", None, "熱" * 400, definition="x" * 40_000, translations=[ExportedTarget("fièvre")]
    )
    assert written("deepl", [long]) == (b"", {"Pairs": 1})
    assert written("xlsx", [long])[1] == {"Source definitions": 1}
    assert written("tsv", [long])[1] == {}

    forbidden = ExportedConcept(
        "tl-1", None, "a", translations=[ExportedTarget("b\uffff"), ExportedTarget("c")]
    )
    content, omissions = written("tbx", [forbidden])
    assert [term.text for term in ElementTree.fromstring(content).iter("term")] == ["a", "c"]
    assert omissions == {"Pairs": 1}


def test_rows_past_excels_limit_go_on_another_sheet(monkeypatch):
    monkeypatch.setattr(xlsx, "ROWS_PER_SHEET", 2)
    content, _ = written(
        "xlsx", [ExportedConcept("tl-1", None, "a", translations=list(map(ExportedTarget, "xyz")))]
    )
    targets = [
        ["".join(row[1].itertext()) for row in sheet(content, n).iterfind(".//{*}row")] for n in (1, 2)
    ]
    assert targets == [["target", "x", "y"], ["target", "z"]]
