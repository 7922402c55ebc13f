"""Keep a worked-in database and its backup, for later releases to open. README.md says when and how."""

import json
import re
import shutil
import sqlite3
import sys
from contextlib import closing
from importlib.metadata import version
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

from termloom.settings import Settings
from termloom.store import Database, backups
from termloom.web.app import create_app
from tests.releases.facts import UNLISTED_TERMS, Witness

OPEN_TERMS_ASKED = 12


def keep(data_dir, token, folder, slugs=None):
    """`token` is that of the site admin called "admin". By default, facts are kept of all projects."""
    settings = Settings(data_dir=data_dir, database_url=None)
    database = Database(settings)
    database.migrate()
    witness = Witness(create_app(settings, database), token)
    assert witness.log_in("admin")
    slugs = slugs or [project["slug"] for project in witness.listed("")]
    projects = {slug: facts_of(witness, slug) for slug in slugs}
    folder.mkdir()
    with TemporaryDirectory() as scratch:
        backups.back_up(database, Path(scratch, "backup"))
        with closing(sqlite3.connect(database.url.database)) as connection:
            connection.execute("VACUUM INTO ?", [str(Path(scratch, "termloom.db"))])
        # In one archive, what the two have in common takes room only once.
        shutil.make_archive(folder / "stored", "xztar", scratch, owner="root", group="root")
    database.engine.dispose()
    (folder / "facts.json").write_text(in_lines({"token": token, "projects": projects}) + "\n", "utf-8")


def facts_of(witness, slug):
    records = witness.records(slug)
    concepts = records["sources"] + records["targets"]
    comments = ([c["side"], c["id"], witness.comments(slug, c["side"], c["id"])] for c in concepts)
    histories = ([path, witness.history(path)] for path in concept_pages(witness, slug))
    extractions = f"/api/v1/projects/{slug}/extractions"
    return {
        "records": records,
        "comments": [each for each in comments if each[-1]],
        "histories": [each for each in histories if len(each[-1]) > 1],
        "extracted": {
            side: witness.extracted(slug, side)
            for side in ("source", "target")
            if witness.client.get(f"{extractions}/{side}").is_success
        },
        "candidates": [[each, witness.candidates(slug, 3, **each)] for each in sources_to_rank(records)],
    }


def concept_pages(witness, slug):
    """Found as a person would, by paging through the dictionary."""
    paths = {}
    for side, show in product(("source", "target"), ("all", "retired")):
        offset = 0
        while True:
            page = witness.page(f"/projects/{slug}/dictionary?side={side}&show={show}&offset={offset}")
            paths |= dict.fromkeys(re.findall(r'href="([^"]*/concepts/\d+)"', page))
            later = [int(n) for n in re.findall(r"offset=(\d+)", page) if int(n) > offset]
            if not later:
                break
            offset = min(later)
    return list(paths)


def sources_to_rank(records):
    """Open terms have stored candidates, while an unlisted one needs the model's file."""
    if records["project"]["live_model_id"] is None:
        return []
    open_ids = [c["id"] for c in records["sources"] if c["state"] == "open" and not c["retired"]]
    return [{"id": id} for id in open_ids[:OPEN_TERMS_ASKED]] + [{"term": term} for term in UNLISTED_TERMS]


def in_lines(value):
    """JSON with a line for each item of a list, so that a record can be found by searching."""
    if isinstance(value, dict):
        return "{\n" + ",\n".join(f"{json.dumps(k)}: {in_lines(v)}" for k, v in value.items()) + "\n}"
    if isinstance(value, list) and value:
        items = (json.dumps(item, ensure_ascii=False, separators=(",", ":")) for item in value)
        return "[\n" + ",\n".join(items) + "\n]"
    return json.dumps(value, ensure_ascii=False)


if __name__ == "__main__":
    keep(Path(sys.argv[1]), sys.argv[2], Path(__file__).with_name(version("termloom")))
