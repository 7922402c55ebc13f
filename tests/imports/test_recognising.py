import gzip
import io
import zipfile

import pytest

from termloom.folders import SAMPLE
from termloom.imports import recognising
from termloom.store import FileRole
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
