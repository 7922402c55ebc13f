import json
import socket
import subprocess
import sys

from sqlalchemy import text

from termloom.accounts import users
from termloom.folders import SAMPLE
from tests.support.workshop import table


def start_of_sample(name, rows, folder):
    lines = (SAMPLE / name).read_text("utf-8").splitlines(keepends=True)
    (folder / name).write_text("".join(lines[: rows + 1]), "utf-8")
    return folder / name


def test_the_whole_job_without_a_server(installation, tmp_path):
    call = installation.call
    source, target, seed = (
        start_of_sample(f"{role}.tsv", 40, tmp_path) for role in ("source", "target", "seed")
    )
    call("project", "create", "med", "--languages", "en", "fr")
    first_term = table(source.read_text("utf-8"))[0]["term"]
    assert first_term in call("import", "med", source, "--as", "source", "--preview")
    assert "40 added" in call("import", "med", source, "--as", "source")
    call("import", "med", target, "--as", "target")
    call("import", "med", seed, "--as", "seed")
    assert "Model 1 is live: 40 seed pairs" in call("train", "med")
    call("export", "med", "--format", "tsv", "--output", "out.tsv")
    exported, seeds = (table(path.read_text("utf-8")) for path in (tmp_path / "out.tsv", seed))
    assert {(r["source"], r["target"]) for r in exported} == {(r["source"], r["target"]) for r in seeds}


def test_projects_are_renamed_archived_and_deleted(installation, small):
    installation.call("project", "rename", "med", "Symptoms")
    installation.call("project", "archive", "med")
    assert "Symptoms\t0 of 5 done, archived" in installation.call("project", "list")
    installation.call("project", "delete", "med", stdin="n\n", fails=True)
    installation.call("project", "delete", "med", "--yes")
    assert installation.call("project", "list") == ""


def test_users_and_tokens(installation, session):
    installation.call("user", "create", "boss", "--admin", "--password-stdin", stdin="long enough\n")
    assert users.authenticate(session, "boss", "long enough").is_admin
    [token] = installation.call("token", "create", "boss").splitlines()
    assert token.startswith("tl_")


def test_mistakes_get_a_message(installation, shop, tmp_path):
    (tmp_path / "bad.txt").write_text('fever\n"bell\n')
    assert "ine 2" in installation.run("import", "med", "bad.txt", "--as", "source", fails=True)
    assert "no project called" in installation.call("train", "other", fails=True)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "--port" in installation.call("serve", "--port", taken.getsockname()[1], fails=True)


def test_a_database_that_fails_gets_a_message(installation, session):
    session.execute(text("ALTER TABLE projects RENAME TO lost"))
    session.commit()
    assert "The database failed: no such table" in installation.call("project", "list", fails=True)


def test_an_output_file_keeps_its_link_and_its_permissions(installation, small, tmp_path):
    small.decide("fever", "accept", "fièvre")
    (file := tmp_path / "private.tsv").touch(0o600)
    (link := tmp_path / "link.tsv").symlink_to(file)
    installation.call("export", "med", "--output", link)
    assert link.is_symlink() and "fièvre" in file.read_text("utf-8")
    assert file.stat().st_mode & 0o777 == 0o600


def test_help_loads_nothing_heavy():
    check = "import sys, termloom.cli; sys.exit(bool({'sklearn', 'sqlalchemy', 'dbos'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0


def test_evaluate_compares_methods_along_a_learning_curve(installation, tmp_path):
    seeds = start_of_sample("seed.tsv", 150, tmp_path)
    printed = installation.call("evaluate", seeds, "--languages", "en", "fr", "--json")
    default, spelling = json.loads(printed)["methods"].values()
    assert default["map"] > spelling["map"]
    assert [point["seed_pairs"] for point in default["curve"]] == [30, 120]
    assert [point["seed_pairs"] for point in spelling["curve"]] == [0]
