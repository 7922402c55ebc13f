"""Which column is taken as what."""

import pytest

from termloom.formats import Entry, EntryTerm

LEXICON = (
    'ID,Label,Definition,Synonyms,Notes\n007,fever,"Too warm,\nby far.",pyrexia | fever|,x\n008,,Lost.,,\n'
)


def test_ids_definitions_and_synonyms(open_file):
    reading = open_file(LEXICON, "en-GB")
    terms = [EntryTerm("en-GB", "fever", "preferred"), EntryTerm("en-GB", "pyrexia", "admitted")]
    expected = [
        Entry("line 2", "007", terms, {"en-GB": "Too warm, by far."}, fields=(("note", "x"),)),
        Entry("line 4", "008", [], {"en-GB": "Lost."}),
    ]
    assert list(reading.entries()) == expected
    assert list(reading.entries()) == expected


def test_layout(open_file):
    layout = open_file("en;fr;de\n" + "fever;fièvre\n" * 20, "en fr").layout
    assert (layout.format, layout.encoding, layout.delimiter, layout.header) == (
        "csv",
        "utf-8",
        "semicolon",
        True,
    )
    assert layout.column_names == layout.languages == ["en", "fr", "de"]
    assert layout.rows == [["fever", "fièvre", ""]] * 8
    assert layout.warnings == []


@pytest.mark.parametrize(
    ("header", "languages", "options", "roles"),
    [
        ("fr,en", "en fr", {}, "term:fr term:en"),
        ("en,fr", "fr", {}, "ignore term:fr"),
        ("en,fr", "", {}, "term:en term:fr"),
        ("fr-FR,fr-CA", "fr-CA", {}, "ignore term:fr-CA"),
        ("en,id", "en id", {}, "term:en term:id"),
        ("source,target,definition", "en", {"side": "source"}, "term:en ignore definition:en"),
        ("source,target,definition", "fr", {"side": "target"}, "ignore term:fr ignore"),
        ("id,term,definition", "fr", {"side": "target"}, "id term:fr definition:fr"),
        ("term,source", "en", {"side": "source"}, "term:en field"),
        ("term,source,synonyms", "fr", {"side": "target"}, "term:fr field synonyms:fr"),
        ("en,fr,fr_synonyms,Definition (en)", "en fr", {}, "term:en term:fr synonyms:fr definition:en"),
        ("id,Phenotype", "en", {}, "id term:en"),
        ("hpo_id,term", "en", {}, "id term:en"),
        ("Angol szó,Magyar szó", "hu en", {"columns": ["magyar szó", "1"]}, "term:en term:hu"),
        ("en,fr", "en", {"roles": ["id", "term:en"]}, "id term:en"),
    ],
)
def test_roles(open_file, header, languages, options, roles):
    row = ",".join("x" for _ in header.split(","))
    assert open_file(f"{header}\n{row}\n", languages, **options).layout.roles == roles.split()


def test_ids_are_recognised_without_a_header(open_file):
    assert open_file("T:1,fever\nT:2,cough\n").layout.roles == ["id", "term:en"]


def test_the_header_can_be_declared(terms_of):
    assert terms_of("Phenotype\nfever\n", header=True) == ["fever"]
    assert terms_of("name\nfever\n", header=False) == ["name", "fever"]


def test_the_choices_of_a_layout_can_be_sent_back(open_file):
    content = "Glossary\n\n" + LEXICON
    layout = open_file(content).layout
    choices = {name: getattr(layout, name) for name in ["encoding", "delimiter", "header", "roles"]}
    assert list(open_file(content, **choices).entries()) == list(open_file(content).entries())


@pytest.mark.parametrize(
    ("content", "warning"),
    [
        ("Glossary\n\nterm\nfever\n", "left out as a title: “Glossary”"),
        ("Phenotype\nfever\n", "the terms start at “Phenotype”"),
        ("term\nMénière disease\n".encode("cp1252"), "guessed to be cp1252"),
        ("id,name,label\n1,fever,hot\n", "Both “name” and “label”"),
        ("term,\nDiabetes, type 2\n", "Column 2 has no name"),
        ("# Symptoms\nfever\tfièvre\n", "choose the OmegaT format"),
        (
            '{"terms": [{"language": "Frnch", "text": "toux"}, {"language": "en", "text": "a"}]}',
            "“Frnch”, which is no known language",
        ),
    ],
)
def test_guesses_are_declared(open_file, content, warning):
    assert warning in " ".join(open_file(content).layout.warnings)
