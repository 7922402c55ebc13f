"""Ordinary tables that could put a false pair into the dictionary. Each is read right, or asks."""

import io
import random

import pytest
import xlsxwriter

from termloom.formats import ChoiceNeeded, FormatError
from tests.formats.workbooks import xlsx, zipped

READ_RIGHT = {
    # Ids
    "the id of a project": (
        "en,de,Project ID\nvalve,Ventil,P7\npump,Pumpe,P8",
        "valve = Ventil; pump = Pumpe",
    ),
    "the id of a parent": (
        "parent_id,id,en,de\n9,1,valve,Ventil\n9,2,pump,Pumpe",
        "1: valve = Ventil; 2: pump = Pumpe",
    ),
    "a dash for a code": (
        "code,en,de\n-,valve,Ventil\n-,pump,Pumpe\nn/a,hose,Schlauch\nA1,nut,Mutter",
        "valve = Ventil; pump = Pumpe; hose = Schlauch; A1: nut = Mutter",
    ),
    "a code that many share": (
        "en,de,Code\nvalve,Ventil,A\npump,Pumpe,A\nhose,Schlauch,B",
        "valve = Ventil; pump = Pumpe; hose = Schlauch",
    ),
    "1.10 saved as 1.1": ("id,en,de\n1.1,valve,Ventil\n1.1,pump,Pumpe", "1.1: valve = Ventil; pump = Pumpe"),
    "the concept's id before the term's": (
        "Term ID,Concept ID,en,de\nt1,c1,lift,Aufzug\nt2,c1,elevator,Lift",
        "c1: lift = Aufzug; c1: elevator = Lift",
    ),
    "running numbers": (
        "No,Term,Target language\n1,valve,Ventil\n2,pump,Pumpe",
        "valve = Ventil; pump = Pumpe",
    ),
    "running numbers under an unknown header": (
        "Lfd.,Fachwort,Entsprechung\n1.,valve,Ventil\n2.,pump,Pumpe",
        "valve = Ventil; pump = Pumpe",
    ),
    # Headers
    "languages on each row": (
        "valve,Ventil,EN,DE\npump,pompe,EN,FR\nhose,Schlauch,EN,DE",
        "valve = Ventil; pump =; hose = Schlauch",
    ),
    "a first pair with a column's name": ("label,Etikett\nvalve,Ventil", "label = Etikett; valve = Ventil"),
    "a later pair of column names": (
        "valve,Ventil\ndescription,Bezeichnung\npump,Pumpe",
        "valve = Ventil; description = Bezeichnung; pump = Pumpe",
    ),
    "numbered columns": ("Comments,en Term1,en Term2,de Term1\n,valve,cock,Ventil", "valve, cock = Ventil"),
    "unknown words beside the languages": ("English wording,German wording\nvalve,Ventil", "valve = Ventil"),
    "a header of two rows": (
        "English,,German,\nTerm,Status,Term,Status\nvalve,,Hahn,obsolete",
        "valve = !Hahn",
    ),
    "a ban in the translation's cell": (
        "en,de\nvalve,Hahn (do not use)\ninactive carrier,Träger (inaktiv)",
        "valve = !Hahn; inactive carrier = Träger (inaktiv)",
    ),
    "a language that only some rows repeat": (
        "source,target,Target language\nvalve,Ventil,de\npump,Pumpe,",
        "valve = Ventil; pump = Pumpe",
    ),
    # The layouts of tools
    "memoQ": (
        "Entry_ID,Entry_Note,English_United_States_Def,English_United_States,Term_Info,Term_Example,"
        "German_Def,German,Term_Info,Term_Example,German,Term_Info,Term_Example\n"
        "0,,,library,CasePermissive;HalfPrefix,,,Buchhandlung,CasePermissive;HalfPrefix;NonTerm,,"
        "Bibliothek,CasePermissive;HalfPrefix,",
        "0: library = Bibliothek, !Buchhandlung",
    ),
    "Phrase": (
        "CID,en,TID,status,forbidden,preferred,usage,de,TID,status,forbidden,preferred,usage,"
        "de,TID,status,forbidden,preferred,usage\n"
        "c1,lift,t1,Approved,false,false,,Lift,t2,Approved,false,false,in Austria,"
        "Aufzug,t3,Approved,false,true,\n"
        "c2,gift,t4,Approved,false,false,,Gift,t5,Approved,true,false,,Geschenk,t6,New,false,false,",
        "c1: lift = Aufzug, Lift; c2: gift = ?Geschenk, !Gift",
    ),
    "Matecat": (
        "Forbidden,Domain,Definition,en-US,Notes,Example of use,de-DE,Notes,Example of use\n"
        "TRUE,,,factory,,,Faktorei,,\nFALSE,,,factory,,,Fabrik,,",
        "factory = !Faktorei; factory = Fabrik",
    ),
    "Crowdin": (
        "Term [en],Status [en],Term [de],Status [de],Term [fr],Status [fr]\n"
        "valve,PREFERRED,Ventil,ADMITTED,vanne,OBSOLETE\ngift,,Gift,NOT_RECOMMENDED,don,\npump,,Pumpe,DRAFT,,",
        "valve = Ventil; gift = !Gift; pump = ?Pumpe",
    ),
    "Weblate": (
        'source,target,fuzzy,flags\nvalve,Ventil,True,\ngift,Gift,False,"terminology, forbidden"',
        "valve = ?Ventil; gift = !Gift",
    ),
    "a language on each row": (
        "SourceTerm,TargetTerm,SourceLanguage,TargetLanguage\n"
        "valve,klep,eng,dut\nvalve,Ventil,eng,ger\nPumpe,pump,ger,eng",
        "valve =; valve = Ventil; pump = Pumpe",
    ),
    "one language beside a pair": (
        "term,translation,locale\nvalve,vanne,fr\npump,Pumpe,de_DE",
        "valve =; pump = Pumpe",
    ),
    "a term on each row": (
        "concept,language,term,status\n1,en,valve,\n2,en,pump,\n1,de,Hahn,deprecated\n1,de,Ventil,\n2,fr,pompe,",
        "1: valve = Ventil, !Hahn; 2: pump =",
    ),
    # Statuses
    "statuses under an unknown heading": (
        "en,de,Einstufung\ngift,Gift,verboten\npump,Pumpe,",
        "gift = !Gift; pump = Pumpe",
    ),
    "statuses without a header": ("gift,Gift,forbidden\npump,Pumpe,approved", "gift = !Gift; pump = Pumpe"),
    "inactive rows": ("en,de,is_active\ngift,Gift,0\npump,Pumpe,1", "gift = !Gift; pump = Pumpe"),
    "unapproved rows": ("en,de,Approved?\ngift,Gift,no\npump,Pumpe,yes", "gift = ?Gift; pump = Pumpe"),
    "a column of forbidden terms": ("en,de,Do not use\ngift,Geschenk,Gift", "gift = Geschenk, !Gift"),
    # Cells
    "placeholders": (
        "en,de\nvalve,-\npump,?\nhose,n/a\nnut,#N/A\nbolt,TODO\ngear,–\npipe,Rohr",
        "valve =; pump =; hose =; nut =; bolt =; gear =; pipe = Rohr",
    ),
    "words that only look like placeholders": (
        "en,de\nsodium,NA\nNone,Keine\nTODO,Aufgabe\nnot applicable,k. A.\nzero,null",
        "sodium = NA; None = Keine; TODO = Aufgabe; not applicable = k. A.; zero = null",
    ),
    "what R writes for empty cells": (
        "en,de\nvalve,NA\npump,NA\nnoradrenaline,NA",
        "valve =; pump =; noradrenaline = NA",
    ),
    "semicolons that part nothing": (
        "en,de\ndruse,Druse (Auge; Niere; Haut)\nt(9;22),t(9;22)",
        "druse = Druse (Auge; Niere; Haut); t(9;22) = t(9;22)",
    ),
    "last synonyms whose words tell": ("en,de,Synonyms\nlift,Aufzug,hoist", "lift, hoist = Aufzug"),
    "a ban on a later term of a cell": ("en,de\nvalve,Ventil|Hahn (do not use)", "valve = Ventil, !Hahn"),
    "synonyms on lines": ('en,de\nlift,"Aufzug\nFahrstuhl"', "lift = Aufzug, Fahrstuhl"),
    "synonyms on lines of their own column": (
        'en,Synonyms,de\nlift,"elevator\nhoist",Aufzug',
        "lift, elevator, hoist = Aufzug",
    ),
    "a row that continues a concept with an id": (
        "id,en,de\n1,lift,Aufzug\n,,Fahrstuhl",
        "1: lift = Aufzug, Fahrstuhl",
    ),
    "a remark at the end of one row": (
        "valve,Ventil\nhose,Schlauch,ugs.\nnut,Mutter",
        "valve = Ventil; hose = Schlauch; nut = Mutter",
    ),
    "control characters": ("en,de\nval\x02ve,Ventil\npump,Pumpe\nhose,Schl\x1bauch", "=; pump = Pumpe; ="),
}


@pytest.mark.parametrize(("content", "expected"), READ_RIGHT.values(), ids=READ_RIGHT)
def test_a_table_is_read_right(summary, content, expected):
    assert summary(content, "en de") == expected


@pytest.mark.parametrize(
    ("content", "languages", "expected"),
    [
        ("id,en,id\n7,valve,katup", "en id", "7: valve = katup"),
        ("en,id\nvalve,katup", "en id", "valve = katup"),
        ("terme 1\nvanne\npompe", "fr", "terme 1; vanne; pompe"),
        ("Term 1\nvalve\nTerm 2\npump", "en", "Term 1; valve; Term 2; pump"),
        ("id,term\n7,katup", "id", "7: katup"),
        ("No,en,no\n1,hose,slange", "en nb", "hose = slange"),
        ("en,zh-TW,zh-CN\nsoftware,軟體,软件", "en zh-Hans", "software = 软件"),
        (
            "English,Chinese (Simplified),Chinese (Traditional)\nsoftware,软件,軟體",
            "en zh-TW",
            "software = 軟體",
        ),
        ("English,Chinese_Taiwan,Chinese_PRC\nsoftware,軟體,软件", "en zh", "software = 软件"),
        ("en,Serbian (Cyrillic),Serbian (Latin)\npump,пумпа,pumpa", "en sr-Latn", "pump = pumpa"),
        ("en,es\nall,todo\nvalve,TODO", "en es", "all = todo; valve ="),
        ("en,ar\nvalve,\u200fصمام\u200f\npump,\u200f", "en ar", "valve = صمام; pump ="),
        ("valve, 阀门\npump, 水泵\nhose, 软管, 口语", "en zh", "valve = 阀门; pump = 水泵; hose = 软管"),
        (
            "Class ID,Preferred Label,Obsolete\nX:1,Oedema,false\nX:2,Dropsy,true",
            "en",
            "X:1: Oedema; X:2: !Dropsy",
        ),
        ("term 1\nterm 2\nterm 3", "en", "term 1; term 2; term 3"),
        ("no,source,target\nA,hose,slange", "en no", "hose = slange"),
        ("en,no\nhose,slange", "en nb", "hose = slange"),
        ("Term [en],Term [id],Status [id]\nvalve,katup,obsolete", "en id", "valve = !katup"),
        ("term,synonyms\nCML,t(9;22); leukaemia", "en", "CML, t(9;22), leukaemia"),
        ("Cardiology\nTerm\nvalve\naorta", "en", "valve; aorta"),
        ("en,de,Forbidden\ngift,Gift,TRUE", "en", "gift"),
        ("language,term\nen,fever\nfr,toux", "fr", "; toux"),
        ("Plumbing glossary\nEnglish\nvalve", "en", "valve"),
    ],
)
def test_other_languages_and_lexicons(summary, content, languages, expected):
    assert summary(content, languages) == expected


@pytest.mark.parametrize(
    ("content", "languages"), [("en,zh-TW\nsoftware,軟體", "en zh-Hans"), ("en,sr\npump,пумпа", "en sr-Latn")]
)
def test_another_script_is_never_taken(summary, content, languages):
    with pytest.raises(FormatError, match="No column is known to hold terms in"):
        summary(content, languages)


ASKED = {
    "an unknown status": (
        "en,de,status\ngift,Gift,B",
        "What does “B” mean",
        ["gift = Gift", "gift = Gift", "gift = ?Gift", "gift = !Gift"],
    ),
    "an unknown word under State": (
        "en,de,State\ngift,Gift,tabu\npump,Pumpe,approved",
        "What does “tabu” mean",
        [None, None, "gift = ?Gift; pump = Pumpe", "gift = !Gift; pump = Pumpe"],
    ),
    "unknown words under Usage": (
        "en,de,Usage\ngift,Gift,not for us\npump,Pumpe,Said of any pump that moves water.",
        "What does “not for us” mean",
        ["gift = Gift; pump = Pumpe", None, None, "gift = !Gift; pump = Pumpe"],
    ),
    "a note that makes a draft": (
        "en,de,Notes\ngift,Gift,unconfirmed\npump,Pumpe,See the manual.",
        "Does it give the status",
        ["gift = ?Gift; pump = Pumpe", "gift = Gift; pump = Pumpe"],
    ),
    "a semicolon in a cell": (
        "en,de\npump,Pumpe\nlift,Aufzug; Lift (CH; AT)",
        "Line 3 has “Aufzug; Lift",
        ["pump = Pumpe; lift = Aufzug, Lift (CH; AT)", "pump = Pumpe; lift = Aufzug; Lift (CH; AT)"],
    ),
    "last synonyms that may be translations": (
        "en,de,Synonyms\nlift,Aufzug,Fahrstuhl",
        "In which language",
        ["lift, Fahrstuhl = Aufzug", "lift = Aufzug, Fahrstuhl"],
    ),
    "last synonyms that both languages have": (
        "en,de,Synonyms\nlorry,Lastwagen,truck",
        "In which language",
        ["lorry, truck = Lastwagen", "lorry = Lastwagen, truck"],
    ),
    "a note that bans": (
        "en,de,Notes\ngift,Gift,do not use\npump,Pumpe,See the manual.",
        "Does it give the status",
        [None, "gift = Gift; pump = Pumpe"],
    ),
    "unknown flags": (
        "en,de,Tabu\ngift,Gift,x\npump,Pumpe,",
        "Does it give the status",
        [None, "gift = Gift; pump = Pumpe"],
    ),
    "one id for two pairs": (
        "id,en,de\n1,valve,Ventil\n1,pump,Pumpe",
        "one concept",
        ["1: valve = Ventil; 1: pump = Pumpe", "valve = Ventil; pump = Pumpe"],
    ),
    "a first row that could be a header": (
        "Name,Vorname\nValve,Ventil",
        "a header",
        [None, "Name = Vorname; Valve = Ventil"],
    ),
    "an unknown header in capitals": (
        "Fachbegriff,Übertragung\nvalve,Ventil\npump,Pumpe",
        "a header",
        ["valve = Ventil; pump = Pumpe", None],
    ),
    "a pair above what could be a header": (
        "cough,Husten\nEN,DE\nrash,Ausschlag",
        "a header",
        ["rash = Ausschlag", "cough = Husten; EN = DE; rash = Ausschlag"],
    ),
    "a cell of two lines": (
        'en,de\n"heart\nattack",Herzinfarkt',
        "separate lines",
        ["heart, attack = Herzinfarkt", "heart attack = Herzinfarkt"],
    ),
    "rows without a source": (
        "en,de\nlift,Aufzug\n,Fahrstuhl\n,Lift",
        "nothing in the source column",
        ["lift = Aufzug, Fahrstuhl, Lift", "lift = Aufzug; = Fahrstuhl; = Lift"],
    ),
    "unknown languages": (
        "term,translation,language\nvalve,Ventil,L2",
        "no known language",
        ["valve = Ventil"],
    ),
    "a third column in the right language": (
        "valve,клапан,Ventil\npump,насос,Pumpe",
        "Which column holds the German terms",
        ["valve = клапан; pump = насос", "valve = Ventil; pump = Pumpe"],
    ),
    "swapped columns": (
        "source,target\nder Hahn,the cock\ndie Pumpe und das Rohr,pump and pipe\nmit Öl,with oil",
        "look swapped",
        ["the cock = der Hahn; pump and pipe = die Pumpe und das Rohr; with oil = mit Öl", None],
    ),
}


@pytest.mark.parametrize(("content", "text", "results"), ASKED.values(), ids=ASKED)
def test_two_plausible_readings_are_asked_about_and_each_answer_works(summary, content, text, results):
    with pytest.raises(ChoiceNeeded, match=text) as asked:
        summary(content, "en de")
    for answer, expected in zip(asked.value.question.answers, results, strict=True):
        if expected:
            assert summary(content, "en de", **answer.choices) == expected


@pytest.mark.parametrize("mark", ["forbidden", "forbidden,", "draft", "false friend,see above"])
def test_a_mark_at_the_end_of_one_row_is_not_dropped_as_a_remark(summary, mark):
    with pytest.raises(FormatError, match=r"Line 3 has \d cells"):
        summary(f"valve,Ventil\npump,Pumpe\ngift,Gift,{mark}", "en de")


def test_answers_add_up(summary):
    content, choices = "en,de,Tabu\ngift,Gift,x\npump,Pumpe,", {}
    for pick in 0, -1:
        with pytest.raises(ChoiceNeeded) as asked:
            summary(content, "en de", **choices)
        choices |= asked.value.question.answers[pick].choices
    assert summary(content, "en de", **choices) == "gift = !Gift; pump = Pumpe"


def test_a_column_is_judged_over_the_whole_file(summary):
    rows = "".join(f"{n},term {n},Wort {n},\n" for n in range(3000))
    with pytest.raises(ChoiceNeeded, match="one concept"):
        summary(f"id,en,de,status\n{rows}5,valve,Ventil,", "en de")
    with pytest.raises(ChoiceNeeded, match="What does “tabu” mean"):
        summary(f"id,en,de,status\n{rows}x,valve,Ventil,tabu", "en de")


def test_the_order_of_named_columns_makes_no_difference(summary):
    columns = [
        ["Concept ID", "c1", "c2"], ["Project ID", "P", "P"], ["No.", "1", "2"], ["English", "gift", "pump"],
        ["German", "Gift", "Pumpe"], ["French", "don", "pompe"], ["Status (de)", "forbidden", ""],
        ["Status (fr)", "", "obsolete"], ["Notes", "a", "b"],
    ]  # fmt: skip
    shuffler = random.Random(1)
    for _ in range(20):
        shuffler.shuffle(columns)
        content = "\n".join(map(";".join, zip(*columns, strict=True)))
        assert summary(content, "en de") == "c1: gift = !Gift; c2: pump = Pumpe", content


def test_a_title_above_a_single_column(summary):
    content = xlsx([["Plumbing"], ["Fachwort"], ["valve"]])
    assert summary(content, "en", header_row=2) == "valve"
    assert summary(xlsx([["Plumbing"], ["English"], ["valve"]]), "en", header=True) == "valve"


def test_merged_cells_count_for_each_of_their_rows(summary):
    with xlsxwriter.Workbook(file := io.BytesIO()) as book:
        sheet = book.add_worksheet()
        sheet.write_column(0, 2, ["de", "Aufzug", "Fahrstuhl", "Pumpe"])
        sheet.write_column(0, 1, ["en", "", "", "pump"])
        sheet.merge_range(1, 1, 2, 1, "lift")

    def row(*cells):
        return f"<table:table-row>{''.join(cells)}</table:table-row>"

    def cell(text, more=""):
        return (
            f'<table:table-cell office:value-type="string" {more}><text:p>{text}</text:p></table:table-cell>'
        )

    rows = row(cell("en"), cell("de")) + row(cell("lift", 'table:number-rows-spanned="2"'), cell("Aufzug"))
    rows += row("<table:covered-table-cell/>", cell("Fahrstuhl")) + row(cell("pump"), cell("Pumpe"))
    ods = zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest/>",
            "content.xml": f'<office:spreadsheet><table:table table:name="A">{rows}</table:table>'
            "</office:spreadsheet>",
        }
    )
    for content in file.getvalue(), ods:
        assert summary(content, "en de") == "lift = Aufzug; lift = Fahrstuhl; pump = Pumpe"


@pytest.mark.parametrize("names", [("CS", "PL"), ("Czech", "Polish terms"), ("en-cs", "en-pl")])
def test_the_sheet_named_by_the_language_is_taken(summary, names):
    sheets = [[["Term", "Translation"], ["flood", word]] for word in ("povodeň", "powódź")]
    content = xlsx(**dict(zip(names, sheets, strict=True)))
    assert summary(content, "en pl") == "flood = powódź"
    with pytest.raises(ChoiceNeeded, match="Choose the sheet"):
        summary(content, "en hu")


def test_a_sheet_for_each_language_is_joined_by_id_and_never_by_row(summary):
    english, polish = (
        [["ID", "Term"], [1, "flood"], [2, "drought"]],
        [["ID", "Term"], [2, "susza"], [1, "powódź"]],
    )
    assert summary(xlsx(EN=english, PL=polish), "en pl") == "1: flood = powódź; 2: drought = susza"
    assert summary(xlsx(EN=english, PL=polish), "pl") == "2: susza; 1: powódź"
    with pytest.raises(FormatError, match="no id column"):
        summary(xlsx(EN=[["Term"], ["flood"]], PL=[["Term"], ["susza"]]), "en pl")


def test_the_odd_rows_of_the_whole_file_are_listed(open_file):
    rows = "".join(f"c{n},term {n},Wort {n},\n" for n in range(50))
    odd = "c1,other,anderes,\nx,valve,-,\ny,gift,Gift,forbidden\nz,a\x01,b,\nw,c\x01,d,\nv,pump,Pumpe,draft"
    layout = open_file(f"concept id,en,de,status\n{rows}{odd}", "en de").layout
    assert {group.kind: [row.location for row in group.rows] for group in layout.odd_rows} == {
        "merged": ["line 52"],
        "placeholder": ["line 53"],
        "forbidden": ["line 54"],
        "skipped": ["line 55", "line 56"],
        "draft": ["line 57"],
    }


def test_an_overlong_term_is_refused_without_being_shown(open_file):
    reading = open_file(f"en,de\n{'a' * 100_000},b\n", "en de")
    assert "100,000 characters" in str(reading.problem)
    assert len(repr(reading.layout) + str(reading.problem)) < 1000


@pytest.mark.parametrize(
    ("content", "text"),
    [
        ("source,target,Language\nvalve,Ventil,de\npump,pompe,fr\nhose,tuyau,", "is empty in row 4"),
        ("source,target,LCID\nvalve,Ventil,1031\npump,pompe,1036", "is no known language"),
    ],
)
def test_a_row_of_unknown_language_makes_no_pair(summary, content, text):
    with pytest.raises(FormatError, match=text):
        summary(content, "en de")
