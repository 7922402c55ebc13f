import io
import zipfile
import zlib

import docx
import pytest
from docx.oxml.parser import parse_xml

from termloom.formats import FormatError, running_text
from termloom.formats.documents import conversion, unwrapping, worker

WORD = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
PICTURE = b"q 99 0 0 99 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q"


def pdf(*pages, trailer=b""):
    """A page is a list of lines, or the instructions that draw it."""
    font = b"<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>"
    kids = b" ".join(b"%d 0 R" % (3 + 2 * number) for number in range(len(pages)))
    objects = [b"<</Type/Catalog/Pages 2 0 R>>", b"<</Type/Pages/Kids[%s]/Count %d>>" % (kids, len(pages))]
    for page in pages:
        if isinstance(page, list):
            page = f"BT /F 10 Tf 12 TL 20 700 Td {' '.join(f'({line}) Tj T*' for line in page)} ET".encode()
        packed = zlib.compress(page)
        objects += [
            b"<</Type/Page/Parent 2 0 R/Resources%s/Contents %d 0 R>>" % (font, len(objects) + 2),
            b"<</Length %d/Filter/FlateDecode>>stream\n%s\nendstream" % (len(packed), packed),
        ]
    body = b"".join(b"%d 0 obj\n%s\nendobj\n" % each for each in enumerate(objects, 1))
    return b"%%PDF-1.4\n%strailer<</Root 1 0 R%s>>\n%%%%EOF" % (body, trailer)


def saved_by_word(document):
    document.save(file := io.BytesIO())
    return file.getvalue()


def zipped(members):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


@pytest.fixture
def read(tmp_path):
    def read(content, language="en"):
        (tmp_path / "upload").write_bytes(content)
        return "".join(running_text.passages(tmp_path / "upload", "upload", language)).splitlines()

    return read


def test_a_term_in_a_pdf_goes_on_across_lines_hyphens_and_pages(read):
    first = [
        "Annual report",
        "Findings",
        "Most of the patients had high blood",
        "pressure, and a few had acute bron-",
    ]
    first += ["chitis after the winter wave of COVID-", "19. Two of them developed heart", "Page 1"]
    second = ["Annual report", "failure in the following spring.", "None died.", "Page 2"]
    assert read(pdf(first, second)) == [
        "Findings",
        "Most of the patients had high blood pressure, and a few had acute bronchitis after the winter wave "
        "of COVID-19. Two of them developed heart failure in the following spring.",
        "None died.",
    ]


@pytest.mark.parametrize(
    ("wrapped", "whole"),
    [
        ("hyper-/tension", "hypertension"),
        ("spondylo-/epiphyseal", "spondyloepiphyseal"),
        ("kidney-/related", "kidney-related"),
        ("T-/cell", "T-cell"),
        ("co-/morbid or co-morbid", "co-morbid or co-morbid"),
        ("head\xad/ache", "headache"),
        ("急性気管/支炎", "急性気管支炎"),
        ("cough -/fever", "cough - fever"),
    ],
)
def test_a_hyphen_stays_only_where_the_word_has_one(wrapped, whole):
    assert list(unwrapping.paragraphs(wrapped.replace("/", worker.LINE_BREAK), "en")) == [whole]


def test_word_gives_its_text_as_it_reads_with_changes_accepted(read):
    document = docx.Document()
    document.add_paragraph("High blood\npres").add_run("sure").bold = True
    document.add_table(1, 2).cell(0, 1).text = "Dry cough"
    changed = document.add_paragraph("Acute ")._p
    changed.append(parse_xml(f"<w:del {WORD}><w:r><w:delText>asthma</w:delText></w:r></w:del>"))
    changed.append(
        parse_xml(f"<w:ins {WORD}><w:r><w:t>bron</w:t><w:softHyphen/><w:t>chitis</w:t></w:r></w:ins>")
    )
    assert read(saved_by_word(document)) == ["High blood pressure", "Dry cough", "Acute bronchitis"]


def test_a_web_page_gives_what_a_reader_sees(read):
    page = """<!-- saved --><!DOCTYPE html><meta charset="iso-8859-1"><title>Site</title><script>a()</script>
    <nav>Accueil</nav><h1>Cœur</h1><p>Une <b>insuffi</b>sance<br>car&shy;diaque
    aiguë<table><tr><td>toux<td>fièvre</table>"""
    assert read(page.encode("cp1252"), "fr") == ["Cœur", "Une insuffisance cardiaque aiguë", "toux", "fièvre"]


def test_an_archive_may_mix_them_and_nothing_they_refer_to_is_opened(read, tmp_path):
    (other := tmp_path / "other.txt").write_text("private")
    body = f'<!DOCTYPE d [<!ENTITY e SYSTEM "{other.as_uri()}">]><w:document {WORD}><w:body><w:p><w:r>'
    with zipfile.ZipFile(io.BytesIO(saved_by_word(docx.Document()))) as empty:
        parts = {name: empty.read(name) for name in empty.namelist()}
    parts["word/document.xml"] = f"{body}<w:t>cough&e;</w:t></w:r></w:p></w:body></w:document>"
    page = f'<p>fever</p><iframe src="{other.as_uri()}"></iframe>'
    content = zipped({"a.docx": zipped(parts), "b.htm": page, "c.pdf": pdf(["rash"]), "d.txt": "cold"})
    assert read(content) == ["cough", "fever", "rash", "cold"]


LOCK = b"/ID[(a)(a)]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O(%s)/U(%s)>>" % (b"o" * 32, b"u" * 32)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (pdf(PICTURE, PICTURE), "is a scan"),
        (pdf(["cough"], trailer=LOCK), "is encrypted"),
        (b"\xd0\xcf\x11\xe0" + "EncryptedPackage\0".encode("utf-16-le"), "is encrypted"),
        (pdf(*[b""] * (worker.MAX_PAGES + 1)), "limit of 5,000 pages"),
        (zipped({"word/document.xml": " " * 2**21}), "too large"),
        (zipped({"word/document.xml": "<"}), "is damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refusal_names_its_cause(read, monkeypatch, content, cause):
    monkeypatch.setattr(conversion, "MAX_MARKUP_BYTES", 2**20)
    with pytest.raises(FormatError, match=cause):
        read(content)
