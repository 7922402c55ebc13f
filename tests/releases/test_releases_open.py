"""What each release stored opens whole today, and can be worked on."""

from unittest.mock import ANY

import pytest
from sqlalchemy import select

from termloom import projects
from termloom.decisions import applying
from termloom.settings import Settings
from termloom.store import Concept, Database, backups
from termloom.training.serving import Suggester
from tests.releases import keep
from tests.releases.facts import Witness
from tests.releases.stored import RELEASES, as_released, facts_in, unpacked
from tests.support.in_process import doing_jobs
from tests.support.installation import eventually

every_release = pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)
first_release = pytest.mark.parametrize("release", RELEASES[:1], ids=lambda folder: folder.name)


def replay_every_concept(database):
    """The one step that no public interface offers."""
    with database.session() as session:
        for project in session.scalars(projects.listing()).all():
            projects.lock(session, project)
            sources = select(Concept.id).filter_by(lexicon_id=project.source_lexicon_id)
            applying.apply(session, project, session.scalars(sources).all())
            session.commit()


@pytest.fixture
def database(release, backend, request, tmp_path):
    """The release's database, upgraded in place."""
    postgres = request.getfixturevalue("postgres") if backend == "postgres" else None
    database = Database(as_released(release, tmp_path / "released", postgres))
    database.migrate()
    yield database
    database.engine.dispose()


@pytest.fixture
def facts(release):
    return facts_in(release)


@pytest.fixture
def witness(app, facts):
    return Witness(app, facts["token"])


def differences(then, now, place=()):
    """Fields that a later release has added are none."""
    if isinstance(then, dict) and isinstance(now, dict) and then:
        for key, value in then.items():
            yield from differences(value, now.get(key, "(missing)"), (*place, key))
    elif isinstance(then, list) and isinstance(now, list) and len(then) == len(now):
        for number, (old, new) in enumerate(zip(then, now, strict=True)):
            name = old.get("id") or old.get("source") if isinstance(old, dict) else None
            yield from differences(old, new, (*place, name or number))
    elif isinstance(then, list) and isinstance(now, list):
        lost = [old for old in then if all(any(differences(old, new)) for new in now)]
        added = [new for new in now if all(any(differences(old, new)) for old in then)]
        yield f"{place}: lost {lost[:5]}, added {added[:5]}"
    elif then != now:
        yield f"{place}: {then!r} became {now!r}"


def as_meant_today(records):
    """What today's rules say differently of the same data, on purpose."""
    if any("version" in concept for concept in records["sources"]):
        return records
    # In 0.1.0 a file's draft was listed in the target lexicon even while no pair used it.
    paired = {text for each in records["sources"] for text in [*each["translations"], *each["near_matches"]]}
    targets = [
        each for each in records["targets"] if each["term"] in paired or "(ébauche)" not in each["term"]
    ]
    # It also let a later undo take a round out of the agreement, and the data has one such round.
    agreement = {"agreed": records["progress: agreement"]["agreed"]}
    if records["project"]["slug"] != "team":
        agreement = records["progress: agreement"]
    return records | {"targets": targets, "progress: agreement": agreement}


def assert_same_records(witness, facts):
    assert {project["slug"] for project in witness.listed("")} == facts["projects"].keys()
    found = [
        difference
        for slug, then in facts["projects"].items()
        for difference in differences(as_meant_today(then["records"]), witness.records(slug), (slug,))
    ]
    assert not found, "\n".join(found[:60])


def in_order_among(wanted, items, matches):
    rest = iter(items)
    return all(any(matches(each, item) for item in rest) for each in wanted)


@pytest.mark.on("sqlite", "postgres")
@every_release
def test_the_records_are_the_same_and_stay_so_in_a_replay(database, witness, facts):
    assert_same_records(witness, facts)
    replay_every_concept(database)
    # A replay counts as a change to each concept.
    for project in facts["projects"].values():
        for concept in project["records"]["sources"]:
            concept.update({"version": ANY} if "version" in concept else {})
    assert_same_records(witness, facts)


@pytest.mark.on("sqlite", "postgres")
@every_release
def test_the_backup_restores(release, settings, shared_app, facts, tmp_path):
    database = Database(settings)
    backups.restore(database, unpacked(release, tmp_path / "released") / "backup")
    shared_app.state.database, shared_app.state.suggester = database, Suggester()
    assert_same_records(Witness(shared_app, facts["token"]), facts)
    database.engine.dispose()


@pytest.mark.on("sqlite", "postgres")
@every_release
def test_histories_comments_and_extracted_terms_are_there(witness, facts):
    assert witness.log_in("admin")
    for slug, then in facts["projects"].items():
        for path, lines in then["histories"]:
            shown = witness.history(path)
            assert in_order_among(lines, shown, lambda old, new: set(old) <= set(new)), (path, lines, shown)
        for side, id, comments in then["comments"]:
            assert not list(differences(comments, witness.comments(slug, side, id)))
        for side, terms in then["extracted"].items():
            assert not list(differences(terms, witness.extracted(slug, side)))


@every_release
def test_the_models_rank_as_they_did(witness, facts):
    for slug, then in facts["projects"].items():
        for source, best in then["candidates"]:
            # A later release may put drafts between them.
            offered = witness.candidates(slug, 20, **source)
            assert in_order_among(best, offered, str.__eq__), (slug, source, best, offered)


@first_release
def test_passwords_tokens_and_invitations_hold(app, witness, facts):
    assert witness.log_in("annotator")
    assert "Medical terms" in witness.page(f"/join/{facts['invitation']}")
    reader = Witness(app, facts["read-only token"])
    assert reader.get("/med")["name"] == "Medical terms"
    assert reader.client.post("/api/v1/projects/med/queue/next").status_code == 403


@pytest.mark.on("sqlite", "postgres")
@first_release
def test_work_goes_on(database, witness, facts):
    med = facts["projects"]["med"]["records"]
    found = witness.listed("/med/terms", q="pancreat")
    assert "acute pancreatitis" in [concept["term"] for concept in found]

    checking, standing, _ = med["bulk accepts"]
    checks = [{"concept": c["concept"], "term": c["term"], "right": True} for c in checking["unchecked"]]
    witness.send("POST", f"/med/bulk/{checking['id']}/checks", json={"checks": checks})
    assert witness.send("POST", f"/med/bulk/{checking['id']}/accept").json()["accepted"] > 0
    for bulk in checking, standing:
        witness.send("POST", f"/med/bulk/{bulk['id']}/undo")
    assert not any(row["accepted_in_bulk"] for row in witness.exported("med", "tsv"))

    witness.send("POST", "/med/terms", json={"term": "newly added"})
    answer = {"source": "newly added", "target": "ajouté depuis", "verdict": "accept"}
    assert witness.send("POST", "/med/decisions", json=answer).json()["id"] > med["decisions"][-1]["id"]
    assert witness.listed("/med/terms", q="newly")[0]["translations"] == ["ajouté depuis"]

    imports = {each["file_name"]: each["id"] for each in witness.listed("/onto/imports")}
    witness.send("POST", f"/onto/imports/{imports['seed-late.tsv']}/take-back")
    assert "seconde traduction" not in [row["target"] for row in witness.exported("onto", "tsv")]

    witness.send("POST", "/onto/models")
    with doing_jobs(database):
        eventually(lambda: witness.listed("/onto/models")[0]["state"] in ("done", "failed"), pause=0.5)
    assert witness.listed("/onto/models")[0]["error"] is None
    assert [concept["term"] for concept in witness.listed("/waiting/terms")] == ["cough", "fever"]


@first_release
def test_today_s_release_can_be_kept(release, facts, tmp_path):
    keep.keep(
        unpacked(release, tmp_path / "released"), facts["token"], kept := tmp_path / "kept", ["archived"]
    )
    then, now = (each["projects"]["archived"] for each in (facts, facts_in(kept)))
    assert not list(differences(then["records"], now["records"]))
    assert dict(now["histories"]).keys() >= dict(then["histories"]).keys()
    restored = Database(Settings(data_dir=tmp_path / "restored", database_url=None))
    restored.migrate()
    backups.restore(restored, unpacked(kept, tmp_path / "again") / "backup")
    restored.engine.dispose()
