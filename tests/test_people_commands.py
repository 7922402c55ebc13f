import pytest
from typer.testing import CliRunner

from termloom.accounts import administration, invitations
from termloom.cli import app
from termloom.errors import Conflict, InvalidInput


@pytest.fixture
def run(settings, shop):
    """In this process, since each start of the real command takes a second."""
    runner = CliRunner(env={"TERMLOOM_DATA_DIR": str(settings.data_dir), "TERMLOOM_DATABASE_URL": ""})

    def run(command):
        result = runner.invoke(app, command, catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return [line.split("\t") for line in result.stdout.splitlines()]

    return run


def test_members_and_invitations(run, session):
    run("member set med admin reviewer")
    run("member remove med annotator")
    assert run("member list med") == [["admin", "reviewer"]]
    with pytest.raises(InvalidInput, match="viewer, annotator"):
        run("member set med admin owner")
    [[link]] = run("member invite med viewer --label guest --url https://terms.example/")
    assert invitations.with_secret(session, link.removeprefix("https://terms.example/join/")).role == "viewer"
    [[number, _, _, label]] = run("member invitations med")
    run(f"member withdraw med {number}")
    assert (label, run("member invitations med")) == ("guest", [])


def test_admins_deactivation_and_reset_links(run, session):
    with pytest.raises(Conflict, match="last active"):
        run("user demote admin")
    run("user promote annotator")
    run("user deactivate admin")
    assert run("user list") == [["annotator", "admin"], ["admin", "admin, deactivated"]]
    run("user reactivate admin")
    [[link]] = run("user reset-link admin")
    assert administration.reset_link_holder(session, link.rpartition("/reset/")[2]).name == "admin"


def test_tokens(run):
    run("token create annotator --read-only")
    [[number, access, _, _]] = run("token list annotator")
    run(f"token revoke annotator {number}")
    assert (access, run("token list annotator")) == ("read-only", [])
