"""A file that cannot be read with confidence gets a message that names the cause."""

import pytest

from termloom.formats import FormatError, ReadOptions, read


@pytest.mark.parametrize(
    ("content", "languages", "options", "message"),
    [
        ("", "en", {}, "empty"),
        (" \n\n", "en", {}, "empty"),
        ("term\n", "en", {}, "nothing follows the header"),
        ("id,term\n1,\n", "en", {}, "nothing in “term”"),
        (b"PK\x03\x04\x14\0", "en", {}, "damaged, or is not a spreadsheet"),
        (b"%PDF-1.7\n", "en", {}, "is a PDF"),
        ('<?xml version="1.0"?><glossary/>'.encode("utf-16"), "en", {}, "is XML"),
        ("<mtf/>", "en", {}, "no terms when read as MultiTerm"),
        ("<martif>\n<p>R & D</p></martif>", "en", {}, "Line 2, column 7 is not valid XML"),
        ("<martif>\n<text>", "en", {}, "Line 2.* ends too early"),
        (
            '<!DOCTYPE martif [\n<!ENTITY a "b">]><martif/>',
            "en",
            {},
            "Line 2: .* declares the XML entity “a”",
        ),
        ('<!DOCTYPE RDF [<!ENTITY a SYSTEM "a.txt">]><rdf:RDF/>', "en", {}, "declares the XML entity"),
        ('<!DOCTYPE tbx SYSTEM "a.dtd"><tbx>&nbsp;</tbx>', "en", {}, "“nbsp” is unknown"),
        ("<tbx>" + "<a>" * 100, "en", {}, "nested deeper than the limit"),
        ("<rdf:RDF " + "><a" * 101, "en", {}, "nested deeper than the limit"),
        ("<tbx>\né</tbx>".encode("cp1252"), "en", {"encoding": "utf-8"}, "Line 2 is not utf-8"),
        ('@prefix a: <urn:a> .\nb:c a:d "e" .', "en", {}, "Line 2 is not valid Turtle: The prefix b"),
        ('[Term]\nid: A:1\ndef: "open', "en", {}, "Line 3: .* lacks a quotation mark"),
        ('msgid "a"\nmsgstr "5" needle"', "en", {}, "Line 2 .* unescaped double quote"),
        ('{"terms": []}\n{"terms": [{"language": "en"}]}', "en", {}, "Line 2, at terms.0.text"),
        ('{"terms": [{"language": "en", "text": "\\u0001"}]}', "en", {}, "At line 1, .* control character"),
        ("fever\n", "en", {"format": "rrf"}, "Line 1 has 0 fields"),
        ("en,de\nfever,Fieber\n", "en fr", {}, "terms in fr. The file has “en”, “de”"),
        ("fever\ncough\nDiabetes, type 2\n", "en fr", {}, "only one"),
        ("fever\tfièvre\ncough\ttoux\n", "fr", {"side": "target"}, "Choose the term columns"),
        ("en,fr\nfever,fièvre\nDiabetes, type 2,diabète\n", "en fr", {}, "Line 3 has 3 cells"),
        ("fever,fièvre\nDiabetes, type 2,diabète\n", "en fr", {}, "Line 2 has 3 cells"),
        ("term\nfever\ncough\ttoux\n", "en", {}, "Line 3 has a tab"),
        ('term\n"fever\ncough\n', "en", {}, "Line 2: the quotation mark"),
        ('term\n"fever\ncough\nneedle, 5"\n', "en", {}, "Line 2: .* runs over 3 lines"),
        ("term\n" + "a" * 501, "en", {}, "Line 2: .* 501 characters"),
        ("toux\nfièvre\n".encode("cp1252"), "fr", {"encoding": "utf-8"}, "Line 2 is not utf-8"),
        ("fever", "en", {"encoding": "utf-16"}, "not utf-16"),
        ("fever", "en", {"encoding": "base64"}, "not an encoding"),
        ("en,fr\na,b\n", "en", {"columns": ["3"]}, "no column “3”"),
        ("en,fr\na,b\n", "en fr", {"columns": ["1"]}, "one term column for each"),
        ("en,fr\na,b\n", "en fr", {"columns": ["1", "en"]}, "Both languages"),
        ("en,fr\na,b\n", "en", {"roles": ["term:de"]}, "not a role"),
    ],
)
def test_the_cause_is_named(terms_of, content, languages, options, message):
    with pytest.raises(FormatError, match=message):
        terms_of(content, languages, **options)


def test_a_file_without_the_language_can_still_be_previewed(open_file):
    reading = open_file("en,de\nfever,Fieber\n", "en fr")
    assert reading.layout.languages == ["en", "de"]
    assert "terms in fr" in str(reading.problem)


def test_a_missing_file(tmp_path):
    with pytest.raises(FormatError, match=r"lost\.tsv cannot be opened"):
        read(tmp_path / "lost.tsv", ReadOptions())
