import json
import socket
import subprocess
import sys

from termloom.accounts import users
from termloom.folders import SAMPLE
from tests.support.workshop import table


def test_the_whole_job_without_a_server(installation, tmp_path):
    run = installation.run
    run("project", "create", "med", "--languages", "en", "fr")
    assert "acute pancreatitis" in run("import", "med", SAMPLE / "source.tsv", "--as", "source", "--preview")
    assert "840 added" in run("import", "med", SAMPLE / "source.tsv", "--as", "source")
    run("import", "med", SAMPLE / "target.tsv", "--as", "target")
    run("import", "med", SAMPLE / "seed.tsv", "--as", "seed")
    assert "Model 1 is live: 450 seed pairs" in run("train", "med")
    run("export", "med", "--format", "tsv", "--output", "out.tsv")
    exported, seeds = (table(path.read_text("utf-8")) for path in (tmp_path / "out.tsv", SAMPLE / "seed.tsv"))
    assert {(r["source"], r["target"]) for r in exported} == {(r["source"], r["target"]) for r in seeds}


def test_projects_are_renamed_archived_and_deleted(installation, small):
    installation.run("project", "rename", "med", "Symptoms")
    installation.run("project", "archive", "med")
    assert "Symptoms\t0 of 5 done, archived" in installation.run("project", "list")
    installation.run("project", "delete", "med", stdin="n\n", fails=True)
    installation.run("project", "delete", "med", "--yes")
    assert installation.run("project", "list") == ""


def test_users_and_tokens(installation, session):
    installation.run("user", "create", "boss", "--admin", "--password-stdin", stdin="long enough\n")
    assert users.authenticate(session, "boss", "long enough").is_admin
    [token] = installation.run("token", "create", "boss").splitlines()
    assert token.startswith("tl_")


def test_mistakes_get_a_message(installation, shop, tmp_path):
    (tmp_path / "bad.txt").write_text("fever\nbell\x07\n")
    assert "ine 2" in installation.run("import", "med", "bad.txt", "--as", "source", fails=True)
    assert "no project called" in installation.run("train", "other", fails=True)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "--port" in installation.run("serve", "--port", taken.getsockname()[1], fails=True)


def test_help_loads_nothing_heavy():
    check = "import sys, termloom.cli; sys.exit(bool({'sklearn', 'sqlalchemy', 'dbos'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0


def test_evaluate_compares_methods_along_a_learning_curve(installation):
    printed = installation.run("evaluate", SAMPLE / "seed.tsv", "--languages", "en", "fr", "--json")
    default, spelling = json.loads(printed)["methods"].values()
    assert default["map"] > spelling["map"]
    assert [point["seed_pairs"] for point in default["curve"]] == [22, 90, 360]
