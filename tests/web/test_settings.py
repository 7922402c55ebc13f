"""Each declared setting works alike in the form, over REST and as a flag."""

import subprocess
import sys

import pytest
from typer.testing import CliRunner

from termloom import cli, projects
from termloom.errors import Conflict
from termloom.project_settings import SETTINGS, ProjectSettings
from termloom.store import JobState
from termloom.training import schedule

PAGE, API = "/projects/med/settings", "/api/v1/projects/med"


def another_value(setting):
    others = [False, True] if isinstance(setting.default, bool) else ["some/text"]
    values = setting.choices or setting.bounds or others
    return next(value for value in values if value != setting.default)


OTHERS = {setting.name: another_value(setting) for setting in SETTINGS}
DEFAULTS = {setting.name: setting.default for setting in SETTINGS}


def post(client, path, **values):
    return client.post(path, data={"csrf": "x"} | {name: str(value) for name, value in values.items()})


def stored(shop):
    shop.session.expire_all()
    return shop.project.settings.values()


def flags(values):
    for name, value in values.items():
        flag = name.replace("_", "-")
        yield f"--{'no-' * (not value)}{flag}" if isinstance(value, bool) else f"--{flag}={value}"


def test_every_setting_is_set_and_reset_in_the_form(shop, client):
    for values in OTHERS, DEFAULTS:
        assert post(client, PAGE, **values).status_code == 303
        assert stored(shop) == values
    page = client.get(PAGE).text
    assert all(f'name="{name}"' in page for name in DEFAULTS)


def test_every_setting_is_set_and_reset_over_rest(shop, client):
    for values in OTHERS, DEFAULTS:
        assert client.patch(API, json=values).json().items() >= values.items()
        assert client.patch(API, json=dict.fromkeys(values)).is_success
        assert stored(shop) == values


def test_every_setting_is_set_and_reset_by_its_flag(shop, monkeypatch):
    monkeypatch.setenv("TERMLOOM_DATABASE_URL", shop.database.url.render_as_string(hide_password=False))
    for values in OTHERS, DEFAULTS:
        for words in flags(values), []:
            result = CliRunner().invoke(cli.app, ["project", "set", "med", *words], catch_exceptions=False)
            assert f"queue order: {values['queue_order']}\n" in result.output
            assert stored(shop) == values


@pytest.mark.slow
def test_the_flags_are_made_without_loading_the_server():
    code = "import sys, termloom.cli; sys.exit(bool({'pydantic', 'sqlalchemy', 'scipy'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@pytest.mark.parametrize(
    "wrong", [{"candidates_shown": 21}, {"window": 8}, {"method": "magic"}, {"reduction": ""}, {"colour": 1}]
)
def test_one_wrong_value_saves_nothing(shop, client, wrong):
    assert client.patch(API, json={"name": "Other", "blind_percent": 5} | wrong).status_code == 422
    assert (stored(shop), shop.project.name) == (DEFAULTS, "med")


def test_what_was_stored_before_a_setting_came_or_went_still_opens():
    assert ProjectSettings.of({"blind_percent": 5, "gone": 1}) == ProjectSettings(blind_percent=5)


def test_an_archived_project_takes_no_change_but_its_restoring(small, client):
    for _ in range(2):
        assert client.patch(API, json={"archived": True}).is_success
    for name, value in (OTHERS | {"name": "Other"}).items():
        assert client.patch(API, json={name: value}).status_code == 409
    assert post(client, PAGE, name="Other").status_code == 409
    assert post(client, f"{PAGE}/ranking", method="default").status_code == 409
    assert (stored(small), small.project.name) == (DEFAULTS, "med")
    assert post(client, PAGE, archived=False).status_code == 303
    assert client.patch(API, json={"name": "Other"}).is_success


@pytest.fixture
def spelt(small):
    """With a live model of the spelling method."""
    projects.change(small.session, small.project, projects.Changes(method="spelling"))
    small.train()
    return small


@pytest.mark.parametrize("method", ["spelling", "default"])
def test_save_and_retrain_starts_one_run(spelt, client, method):
    post(client, f"{PAGE}/ranking", method=method)
    run = schedule.latest_run(spelt.session, spelt.project)
    assert run.state is JobState.QUEUED
    assert spelt.run(run).model.method == method
    assert schedule.current_job(spelt.session, spelt.project) is None


def test_save_and_retrain_says_so_if_there_is_nothing_to_train_on(shop, client):
    post(client, f"{PAGE}/ranking", method="spelling")
    assert "Training starts once there are target terms or translations" in client.get(PAGE).text
    assert stored(shop)["method"] == "spelling"


def test_an_option_that_the_method_ignores_starts_no_run(spelt):
    projects.change(spelt.session, spelt.project, projects.Changes(window=9))
    assert schedule.request_if_due(spelt.session, spelt.project) is None


def test_make_live_keeps_the_models_method_for_later_runs(spelt, client):
    first = spelt.project.live_model_id
    projects.change(spelt.session, spelt.project, projects.Changes(method="default", window=9))
    spelt.train()
    assert "the project’s method to spelling" in client.get("/projects/med/models").text
    post(client, f"/projects/med/models/{first}/live")
    with pytest.raises(Conflict, match="about to go live"):
        projects.change(spelt.session, spelt.project, projects.Changes(method="bollegala"))
    spelt.run(schedule.latest_switch(spelt.session, spelt.project))
    assert stored(spelt) == DEFAULTS | {"method": "spelling", "window": 9}
    assert (spelt.project.live_model_id, schedule.current_job(spelt.session, spelt.project)) == (first, None)
    assert spelt.train().model.method == "spelling"
