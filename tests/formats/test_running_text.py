import gzip
import io
import tarfile
import zipfile

import pytest

from termloom.formats import FormatError, archives, decoding, running_text

TEXT = "Le cœur bat très vite. Une fièvre élevée a été notée à l’hôpital.\n" * 3


def zipped(**members):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def tarred(content):
    with tarfile.open(fileobj=(file := io.BytesIO()), mode="w:gz") as archive:
        member = tarfile.TarInfo("a.txt")
        member.size = len(content)
        archive.addfile(member, io.BytesIO(content))
    return file.getvalue()


@pytest.fixture
def read(tmp_path):
    def read(content):
        (tmp_path / "upload").write_bytes(content)
        return list(running_text.passages(tmp_path / "upload", "upload", "fr"))

    return read


@pytest.mark.parametrize(
    "content",
    [
        TEXT.encode("cp1252"),
        TEXT.replace("\n", "\r\n").encode("utf-16"),
        gzip.compress(TEXT.encode()),
        tarred(TEXT.encode()),
        zipped(**{"texts/a.txt": TEXT, "__MACOSX/._a.txt": b"\0\5", ".DS_Store": b"\0", "Thumbs.db": b"\0"}),
    ],
    ids=["windows", "utf-16", "gz", "tar.gz", "zip"],
)
def test_any_packing_gives_the_same_text(read, content):
    assert "".join(read(content)) == TEXT + "\n"


def test_a_text_is_not_taken_for_a_tar_file(read):
    text = " " * 256 + "mustard gas"
    assert "".join(read(text.encode())) == text + "\n"


@pytest.mark.filterwarnings("ignore:Duplicate name")
def test_members_of_the_same_name_are_each_read(read):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("a.txt", "toux")
        archive.writestr("a.txt", "rhume")
    assert "".join(read(file.getvalue())) == "toux\nrhume\n"


def test_a_damaged_lzma_zip_is_refused(read):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_LZMA) as archive:
        archive.writestr("a.txt", TEXT)
    with pytest.raises(FormatError, match="damaged"):
        read(file.getvalue()[:44] + b"\xff" * 20 + file.getvalue()[64:])


def test_one_long_line_comes_in_passages_of_whole_words(read):
    passages = read(b"hypertension " * 20_000)
    assert max(map(len, passages)) < 2 * decoding.PIECE_LENGTH
    assert {word for passage in passages for word in passage.split()} == {"hypertension"}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"%PDF-1.7", "is damaged"),
        (bytes(range(256)) * 9, "choose its encoding"),
        (zipped(a=TEXT, b=b"{\\rtf1"), "b in upload is formatted text"),
        (gzip.compress(TEXT.encode())[:-9], "damaged"),
        (gzip.compress(b"a " * 2**20), "unpacks to more than the limit of 1 MB"),
        (zipped(a="a " * 2**20), "unpacks to more than the limit of 1 MB"),
        ("急性気管支炎".encode("iso2022_jp"), "choose its encoding"),
        (b" \n", "no text"),
        (b"", "no text"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refusal_names_its_cause(read, monkeypatch, content, cause):
    monkeypatch.setattr(running_text, "MAX_TEXT_BYTES", 2**20)
    with pytest.raises(FormatError, match=cause):
        read(content)


def test_a_corpus_is_read_in_the_code_page_of_its_language(tmp_path):
    (path := tmp_path / "upload").write_bytes("Basınç düştü.".encode("cp1254"))
    assert "".join(running_text.passages(path, "upload", "tr")) == "Basınç düştü.\n"


def test_too_many_files_are_refused_before_any_is_unpacked(read, monkeypatch):
    monkeypatch.setattr(archives, "MAX_MEMBERS", 2)
    monkeypatch.delattr(archives._Unpacker, "_copy")
    with pytest.raises(FormatError, match="more than 2 files"):
        read(zipped(a="a", b="b", c="c"))


@pytest.mark.parametrize(
    ("wrapped", "whole"),
    [
        ("Il a une bronchite\r\n  aiguë. Elle passe.", "Il a une bronchite aiguë. Elle passe."),
        ("Il a une bron-\nchite depuis le COVID-\n19.", "Il a une bronchite depuis le COVID-19."),
        (
            "Il a la maladie de\nCrohn.\n\nLa toux\n\nElle passe.",
            "Il a la maladie de Crohn.\n\nLa toux\n\nElle passe.",
        ),
        ("急性気管\n支炎です。", "急性気管支炎です。"),
    ],
)
def test_wrapped_prose_is_joined(read, wrapped, whole):
    assert "".join(read(wrapped.encode())) == whole + "\n"


@pytest.mark.parametrize("text", ["toux\nbronchite aiguë\nrhume", "Toux\n" + "Elle passe en un mois.\n" * 4])
def test_a_list_and_a_heading_keep_their_lines(read, text):
    assert "".join(read(text.encode())) == text + "\n"
