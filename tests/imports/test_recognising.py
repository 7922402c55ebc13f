import gzip
import io
import zipfile

import pytest

from termloom.folders import SAMPLE
from termloom.formats import decoding
from termloom.imports import previews, recognising
from termloom.imports.choices import ImportChoices
from termloom.store import FileRole
from tests.formats.workbooks import xlsx
from tests.support.memories import SEGMENTS

DIAGNOSIS = (
    "Acute myocardial infarction of the anterior wall without complications",
    "Infarctus aigu du myocarde de la paroi antérieure sans complications",
)


def zipped(name, text):
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        archive.writestr(name, text)
    return content.getvalue()


@pytest.mark.parametrize("role", [role for role in FileRole if role is not FileRole.BRIDGE])
def test_each_file_of_the_sample_is_recognised_without_its_name(shop, role):
    [path] = SAMPLE.glob(f"{role}.*")
    assert recognising.guess(shop.project, path, f"file{path.suffix}")[0] is role


@pytest.mark.parametrize(
    ("name", "content", "role"),
    [
        ("a.csv", "id,term,definition\n1,fever,It is hot.\n2,cough,It is loud.\n", "source"),
        ("a.csv", "id,French\n1,abdomen\n", "target"),
        ("a.csv", "English,French\nfever,\ncough,\n", "seed"),
        ("a.csv", "en,fr,status\nvalve,vanne,A\ngift,poison,B\n", "seed"),
        ("a.csv", "source,target\n" + "fever,\n" * 1200 + "cough,toux\n", "seed"),
        ("a.csv", "id,language,term\n1,en,fever\n1,fr,fièvre\n", "seed"),
        ("a.csv", "id,language,term\n1,fr,abdomen\n1,de,Bauch\n", "target"),
        ("a.csv", "en,fr\nlift,ascenseur; élévateur\n", "seed"),
        ("a.xlsx", xlsx(EN=[["ID", "Term"], [1, "flood"]], FR=[["ID", "Term"], [1, "crue"]]), "seed"),
        ("a.xlsx", xlsx([["term"], ["douleur de la hanche"], ["maux de tête"]]), "target"),
        (
            "a.jsonl",
            '{"terms": [{"language": "en", "text": "approx."}, {"language": "fr", "text": "env."}]}',
            "seed",
        ),
        ("a.po", 'msgid "He coughs."\nmsgstr "Il tousse."\n', "memory"),
        ("a.utf8", "la toux et le rhume\tthe cough and the cold\navec une fièvre\twith fever\n", "seed"),
        ("a.txt", "fever\tfièvre\ncough\ttoux\n", "seed"),
        ("a.txt", "douleur de la hanche\nmaux de tête\nfièvre\n", "target"),
        ("a.html", "<html><p>Les patients ont de la fièvre et une toux.</p></html>", "target-corpus"),
        ("a.zip", zipped("a.txt", "The patients have a fever, and they cough."), "source-corpus"),
        ("a.pdf", "%PDF-1.7", "source-corpus"),
        ("a.csv", "", "source"),
        ("a.csv", bytes(2048), "source"),
        ("a.zip", zipped("a.txt", "Damaged.").replace(b"PK\1\2", b"PK\1\3"), "source-corpus"),
        ("a.txt.gz", gzip.compress(b"The patients have a fever."), "source-corpus"),
        ("a.txt", "E. coli\nSalmonella spp.\nfever\n", "source"),
        ("a.txt", f"{DIAGNOSIS[0]}\n" * 3, "source"),
        ("a.tsv", "\t".join(DIAGNOSIS), "seed"),
        ("a.tsv", "en\tfr\n" + "\t".join(20 * f"{text} " for text in SEGMENTS[0]), "memory"),
        ("a.tsv", "".join(f"{target}\t{source}\n" for source, target in SEGMENTS), "memory"),
    ],
    ids=lambda value: value[:12] if isinstance(value, str) else "zip",
)
def test_a_file_is_recognised_by_its_content(shop, tmp_path, name, content, role):
    (path := tmp_path / "file").write_bytes(content.encode() if isinstance(content, str) else content)
    assert recognising.guess(shop.project, path, name)[0] == role


@pytest.mark.parametrize(
    "row", ["[Term]\nid: T:{0}\nname: douleur de la hanche {0}\n", "douleur de la hanche {0}\n"]
)
def test_a_dropped_file_is_gone_through_once_up_to_its_preview(shop, monkeypatch, row):
    ends, lines = [], decoding.TextFile.lines

    def counted(file):
        yield from lines(file)
        ends.append(file)

    monkeypatch.setattr(decoding.TextFile, "lines", counted)
    content, as_found = io.BytesIO("".join(map(row.format, range(1500))).encode()), ImportChoices()
    [upload] = recognising.receive(shop.session, shop.project, None, [("terms", content)], as_found)
    preview = previews.of_upload(shop.session, shop.project, upload, as_found)
    assert (upload.role, preview.problem, len(ends)) == (FileRole.TARGET, None, 1)


def test_a_list_in_the_code_page_of_the_target_language_is_a_target_lexicon(shop, tmp_path):
    (path := tmp_path / "file").write_bytes("головная боль\nдавление\nкашель\n".encode("cp1251"))
    assert recognising.guess(shop.add_language("ru").project, path, "a.csv")[0] is FileRole.TARGET
