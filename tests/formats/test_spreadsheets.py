"""XLSX, ODS and XLS: cells are read as they are, and a harmful file is refused."""

import datetime

import pytest

from termloom.formats import FormatError
from termloom.formats.table import workbook
from tests.formats.workbooks import ods, xls, xlsx, zipped

ROWS = [["English", "French"], ["fever", "fièvre"], ["007", "a;b, c"], ["=1+1", "NA"], [5, 1.25]]
PAIRS = [("fever", "fièvre"), ("007", "a;b, c"), ("=1+1", "NA"), ("5", "1.25")]


@pytest.mark.parametrize("save", [xlsx, ods, xls])
def test_cells_are_read_as_they_are_shown(open_file, save):
    reading = open_file(save(ROWS), "en fr")
    assert (reading.layout.format, reading.layout.sheet) == (save.__name__, "Terms")
    assert [tuple(term.text for term in entry.terms) for entry in reading.entries()] == PAIRS


def test_a_title_margins_synonyms_and_dates(open_file):
    rows = [["Glossary"], [], ["", "fr", "", "EN"], ["", "fièvre|pyrexie", "", "fever"], []]
    fever, day = open_file(xlsx([*rows, ["", datetime.date(2026, 3, 1), "", True]]), "en fr").entries()
    assert (fever.location, [term.text for term in fever.terms_in("fr")]) == ("row 4", ["fièvre", "pyrexie"])
    assert [term.text for term in day.terms] == ["TRUE", "2026-03-01"]


def test_the_sheet_with_the_terms_is_found_and_another_can_be_chosen(open_file):
    content = xlsx(hidden=["Old"], Old=[["en", "fr"], ["ague", "frisson"]], Notes=[["Read me"]], Terms=ROWS)
    layout = open_file(content, "en fr").layout
    assert (layout.sheet, layout.sheets) == ("Terms", ["Old", "Notes", "Terms"])
    assert "only “Terms” is read" in layout.warnings[0]
    for sheet in "Old", "1":
        assert open_file(content, "en fr", sheet=sheet).layout.rows == [["ague", "frisson"]]
    with pytest.raises(FormatError, match=r"no sheet “New”\. The file has “Old”, “Notes”"):
        open_file(content, sheet="New")


REFUSED = {
    "is empty": xlsx(),
    "may span 1,000 columns": xlsx([["fever", *[""] * 1000, "stray"]]),
    "is damaged": xlsx(ROWS)[:-100],
    "or is not a spreadsheet": zipped({"[Content_Types].xml": "<Types/>"}),
    "Word document": zipped({"[Content_Types].xml": "", "word/document.xml": ""}),
    "Unpack it": zipped({"terms.csv": "fever"}),
    "password": b"\xd0\xcf\x11\xe0" + "EncryptedPackage\0".encode("utf-16-le"),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_refusal_names_its_cause(open_file, cause):
    with pytest.raises(FormatError, match=cause):
        open_file(REFUSED[cause])


def test_a_workbook_that_inflates_past_the_limit_is_refused(open_file, monkeypatch):
    monkeypatch.setattr(workbook, "MAX_UNPACKED_BYTES", 1024 * 1024)
    content = zipped({"[Content_Types].xml": "", "xl/sharedStrings.xml": " " * 2_000_000})
    with pytest.raises(FormatError, match="unpacks to more than the limit of 1 MB"):
        open_file(content)
