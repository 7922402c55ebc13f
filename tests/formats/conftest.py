import pytest

from termloom.formats import ReadOptions, read


@pytest.fixture(scope="session")
def open_file(tmp_path_factory):
    """Save text or bytes, and open them with the given languages and options."""
    path = tmp_path_factory.mktemp("formats") / "upload"

    def open_file(content, languages="en", **options):
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read(path, ReadOptions(languages=languages.split(), **options), name="glossary.csv")

    return open_file


@pytest.fixture(scope="session")
def terms_of(open_file):
    """The preferred terms of a file: strings for one language, tuples for two."""

    def terms_of(content, languages="en", **options):
        rows = [
            tuple(next((term.text for term in entry.terms_in(each)), "") for each in languages.split())
            for entry in open_file(content, languages, **options).entries()
        ]
        return [row[0] if len(row) == 1 else row for row in rows]

    return terms_of


@pytest.fixture(scope="session")
def summary(open_file):
    """A file's entries in one line: "id: term, synonym = translation, ?draft, !deprecated; next entry"."""

    def marked(term):
        return ("!" if term.status == "deprecated" else "?" if term.draft else "") + term.text

    def summary(content, languages, **options):
        lines = []
        for entry in open_file(content, languages, **options).entries():
            sides = (", ".join(map(marked, entry.terms_in(each))) for each in languages.split())
            lines.append((f"{entry.id}: " if entry.id else "") + " = ".join(sides).strip())
        return "; ".join(lines)

    return summary
