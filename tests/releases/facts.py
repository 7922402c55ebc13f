"""What an installation tells of its data, asked only in ways that every release answers."""

import csv
import html
import io
import json
import re

from fastapi.testclient import TestClient

PASSWORD = "long enough"
USERS_TEXT = re.compile(r"<(?:bdi|span [^>]*dir=)[^>]*>([^<]+)<")
UNLISTED_TERMS = ["chronic viral hepatitis", "acute renal pain"]


class Witness:
    """The REST API with a site admin's token, and the pages with their login."""

    def __init__(self, app, token):
        self.client = TestClient(app, headers={"Authorization": f"Bearer {token}"})

    def log_in(self, name):
        csrf = re.search(r'name="csrf" value="(.*?)"', self.page("/login"))[1]
        form = {"csrf": csrf, "name": name, "password": PASSWORD}
        return self.client.post("/login", data=form, follow_redirects=False).status_code == 303

    def page(self, path):
        response = self.client.get(path)
        assert response.status_code == 200, (path, response.text)
        return response.text

    def send(self, method, path, **request):
        response = self.client.request(method, f"/api/v1/projects{path}", **request)
        assert response.is_success, (path, response.text)
        return response

    def get(self, path, **query):
        return self.send("GET", path, params=query).json()

    def listed(self, path, **query):
        listing = self.get(path, limit=1000, **query)
        assert len(listing["items"]) == listing["total"]
        return listing["items"]

    def exported(self, slug, format):
        text = self.send("GET", f"/{slug}/export", params={"format": format}).text
        return list(csv.DictReader(io.StringIO(text), delimiter="\t"))

    def concepts_exported(self, slug):
        export = self.send("GET", f"/{slug}/export", params={"format": "jsonl", "open_terms": True})
        return [json.loads(line) for line in export.content.splitlines()]

    def records(self, slug):
        """By subject. A later release may add fields to these, and must change none."""
        progress = self.get(f"/{slug}/progress")
        sources, targets = self.concepts(slug, "source"), self.concepts(slug, "target")
        return {
            "project": self.get(f"/{slug}"),
            "members": self.listed(f"/{slug}/members"),
            "invitations": self.get(f"/{slug}/invitations"),
            "sources": sources,
            "targets": targets,
            "dictionary": self.exported(slug, "tsv"),
            "concepts exported": self.concepts_exported(slug),
            "decisions": self.listed(f"/{slug}/decisions"),
            "decisions exported": self.exported(slug, "decisions"),
            "bulk accepts": self.listed(f"/{slug}/bulk"),
            "imports": self.listed(f"/{slug}/imports"),
            "corpora": self.listed(f"/{slug}/corpora"),
            "training runs": self.listed(f"/{slug}/models"),
            "dismissed findings": self.listed(f"/{slug}/checks", dismissed=True),
            **{f"progress: {figure}": value for figure, value in progress.items()},
        }

    def concepts(self, slug, side):
        retired = self.listed(f"/{slug}/terms", side=side, state="retired")
        return self.listed(f"/{slug}/terms", side=side) + retired

    def comments(self, slug, side, id):
        return self.get(f"/{slug}/comments", side=side, id=id)

    def extracted(self, slug, side):
        return self.get(f"/{slug}/extractions/{side}", limit=20)["items"]

    def candidates(self, slug, limit, **source):
        return [each["term"] for each in self.get(f"/{slug}/candidates", limit=limit, **source)["candidates"]]

    def history(self, path):
        """The names and texts in each line of a concept's history. The wording around them may change."""
        section = self.page(path).partition('id="history"')[2].partition("</section>")[0]
        lines = (re.findall(USERS_TEXT, line) for line in section.split("<li")[1:])
        return [[html.unescape(text) for text in texts] for texts in lines if texts]
