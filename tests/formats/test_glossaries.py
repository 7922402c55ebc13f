"""The tables that programs define: Babelon, its synonym template and OmegaT glossaries."""

import pytest

from termloom.formats import ChoiceNeeded, FormatError

BABELON = """\
translation_status|source_language|translation_language|subject_id|predicate_id|source_value|translation_value
OFFICIAL|en|fr|X:1|IAO:0000115|Raised temperature.|Température élevée.
CANDIDATE|en|fr|X:1|rdfs:label|fever|chaleur
CANDIDATE|en|fr|X:2|rdfs:label|5" needle|aiguille de 5"
NOT_TRANSLATED|en|fr|X:3|rdfs:label|cough|NA
OFFICIAL|en|fr|X:1|rdfs:label|fever|fièvre
OFFICIAL|en|fr|X:1|rdfs:label|fever|pyrexie
OFFICIAL|en|fr|X:1|rdfs:comment|See also|Voir aussi
""".replace("|", "\t")
TEMPLATE = "subject_id\ttranslation_value\nID\tAL oboInOwl:hasExactSynonym@fr{}\nX:1\tpyrexie|a\\|b\n"
OMEGAT = (
    '# Glossary in tab-separated format -*- coding: utf-8 -*-\n"fever\tfièvre\ta note\n\n# Later\ncough\n'
)


def described(entry, language):
    return [(term.text, "draft" if term.draft else term.status) for term in entry.terms_in(language)]


def test_babelon_gathers_the_rows_of_a_subject_and_trusts_only_official_ones(open_file):
    fever, needle, cough = open_file(BABELON, "en fr").entries()
    assert (fever.id, described(fever, "en")) == ("X:1", [("fever", "preferred")])
    assert described(fever, "fr") == [("fièvre", "preferred"), ("pyrexie", "admitted"), ("chaleur", "draft")]
    assert fever.definitions == {"en": "Raised temperature.", "fr": "Température élevée."}
    assert described(needle, "fr") == [('aiguille de 5"', "draft")]
    assert [term.text for term in cough.terms] == ["cough"]


def test_an_inexact_babelon_translation_is_a_draft(open_file):
    header = "subject_id,predicate_id,source_value,translation_value,translation_precision\n"
    content = f"{header}X:1,rdfs:label,calf,jambe,BROADER\nX:2,rdfs:label,arm,bras,EXACT\n"
    entries = open_file(content, "en fr").entries()
    assert [described(entry, "fr") for entry in entries] == [[("jambe", "draft")], [("bras", "preferred")]]


@pytest.mark.parametrize(
    "content", [BABELON, TEMPLATE.format(""), OMEGAT], ids=["babelon", "robot", "omegat"]
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_encoding_and_line_ends_make_no_difference(open_file, content, encoding):
    expected = list(open_file(content, "en fr").entries())
    assert list(open_file(content.replace("\n", "\r\n").encode(encoding), "en fr").entries()) == expected


@pytest.mark.parametrize(("rule", "synonyms"), [("", [r"pyrexie|a\|b"]), (" SPLIT=|", ["pyrexie", "a|b"])])
def test_a_synonym_template_declares_its_language_and_separator(open_file, rule, synonyms):
    [entry] = open_file(TEMPLATE.format(rule), "").entries()
    assert (entry.id, described(entry, "fr")) == ("X:1", [(text, "admitted") for text in synonyms])


def test_omegat_has_comments_and_no_quoting(terms_of):
    assert terms_of(OMEGAT, "en fr") == [('"fever', "fièvre"), ("cough", "")]
    assert terms_of(OMEGAT, "fr", side="target") == ["fièvre", ""]


@pytest.mark.parametrize("format", ["omegat", "table"])
def test_swapped_columns_are_noticed(open_file, format):
    content = "発熱\tfever\n頭痛\theadache\nめまい\tdizziness\n"
    with pytest.raises(ChoiceNeeded, match="look swapped"):
        open_file(content, "en ja", format=format).entries()
    assert not any("swapped" in each for each in open_file(content, "ja en", format=format).layout.warnings)
    few = open_file("熱\tfever\n咳\tcough\n", "en ja", format=format)
    assert "look swapped" in " ".join(few.layout.warnings)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("subject_id\tsource_value\nX:1\tfever\n", "lacks predicate_id"),
        (BABELON + "OFFICIAL\ten\tfr\tX:4\trdfs:label\thead\tache\tcéphalée\n", "Line 9 has 8 cells"),
        (TEMPLATE.format("").replace("Exact", "Broad"), "must have the cells"),
    ],
)
def test_a_refusal_names_its_cause(terms_of, content, cause):
    with pytest.raises(FormatError, match=cause):
        terms_of(content, "en fr")
