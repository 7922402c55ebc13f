"""One person at the Dictionary page, who sends what its forms send."""

import csv
import html
import io
import re

import openpyxl

from termloom.bulk.changes import previews
from termloom.details import changing, reading
from termloom.lexicon import edits
from termloom.store.tables.mass_changes import MassChange

PAIRS = (
    "id\ten\tfr\n"
    "S1\tfever\tfièvre\n"
    "S2\tacute fever\tFièvre aigue\n"
    "S3\tacute cough\ttoux aigue\n"
    "S4\taquamarine\taiguemarine\n"
)


def fill(shop):
    """Four translated terms, and two open ones."""
    shop.load("seed", PAIRS)
    shop.load("source", "id\tterm\nS5\tcold\n007\trash\n")
    return shop


def add_detail(shop, source, detail):
    edits.carry_out(shop.session, [changing.addition(shop.project, shop.concept(source).id, detail)])
    shop.session.commit()


def details_of(shop, source):
    id = shop.concept(source).id
    return reading.with_translations(shop.session, shop.project, [id])[id]


def text_of(response):
    return html.unescape(" ".join(re.sub("<.*?>", "", response.text, flags=re.DOTALL).split()))


class DictionaryPage:
    def __init__(self, shop, client):
        self.shop, self.client, self.base = shop, client, f"/projects/{shop.project.slug}"

    def post(self, path, files=None, **form):
        self.shop.session.commit()
        response = self.client.post(
            self.base + path, data={"csrf": "x", **form}, files=files, headers={"hx-request": "true"}
        )
        self.shop.session.expire_all()
        return response

    def preview(self, path, files=None, **form):
        response = self.post(path, files, **form)
        assert response.status_code == 200, text_of(response)
        return Preview(self, int(response.headers["hx-redirect"].rpartition("/mass-changes/")[2]))

    def replace(self, old, new, query="", **form):
        return self.preview(f"/mass-changes/replacement?{query}", old=old, new=new, **form)

    def select(self, action, *sources, query="", **form):
        ids = [self.shop.concept(source).id for source in sources]
        return self.preview(f"/mass-changes/selection?{query}", action=action, concept=ids, **form)

    def edit(self, source, before, after, version=None):
        concept = self.shop.concept(source)
        seen = {"label": concept.label, "version": self.shop.project.revision if version is None else version}
        return self.post(f"/dictionary/{concept.id}/translation", before=before, after=after, **seen)

    def undo_edit(self, saved):
        return self.post("/dictionary/undo", change=re.search(r'name="change" value="(\d+)"', saved.text)[1])

    def download(self, query=""):
        self.shop.session.commit()
        response = self.client.get(f"{self.base}/dictionary/spreadsheet?{query}")
        assert response.status_code == 200, text_of(response)
        return Spreadsheet(response.content)

    def upload(self, content):
        content = content.saved() if isinstance(content, Spreadsheet) else content
        return self.preview("/mass-changes/spreadsheet", {"file": ("edited.xlsx", content)})


class Preview:
    def __init__(self, page, id):
        self.page, self.id, self.path = page, id, f"/mass-changes/{id}"

    def do(self, action, **form):
        response = self.page.post(f"{self.path}/{action}", **form)
        assert response.status_code == 200, text_of(response)
        return self

    def apply(self):
        return self.do("apply")

    def undo(self):
        return self.do("undo")

    def open(self, page=None):
        return (page or self.page).client.get(self.page.base + self.path)

    @property
    def rows(self):
        session = self.page.shop.session
        return {row.label: row for row in session.scalars(previews.rows_of(session.get(MassChange, self.id)))}

    @property
    def stages(self):
        return {label: row.stage for label, row in self.rows.items()}


class Spreadsheet:
    """A download, opened by another library than the one that wrote it."""

    def __init__(self, content):
        self.book = openpyxl.load_workbook(io.BytesIO(content))
        self.sheet = self.book.worksheets[0]

    @property
    def headings(self):
        return [cell.value for cell in self.sheet[1]]

    def cell(self, id, heading):
        row = next(row for row in self.sheet.iter_rows() if row[self.headings.index("ID")].value == id)
        return row[self.headings.index(heading)]

    def set(self, id, text, heading="Translation (fr)"):
        self.cell(id, heading).value = text
        return self

    def column(self, heading):
        return [row[self.headings.index(heading)] for row in list(self.sheet.values)[1:]]

    def saved(self):
        self.book.save(content := io.BytesIO())
        return content.getvalue()

    def as_text(self, delimiter, encoding):
        csv.writer(text := io.StringIO(), delimiter=delimiter).writerows(self.sheet.values)
        return text.getvalue().encode(encoding, "replace")
