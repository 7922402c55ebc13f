"""Many terms are drafted in other processes."""

import subprocess
import sys

import psutil
import pytest

from termloom_models import fit, update
from termloom_models.drafting import processes
from tests.models.invented import invent_pairs, task_of

pytestmark = pytest.mark.slow

PAIRS = invent_pairs()
TERMS = [source for source, _ in PAIRS[90:200]]
# It has no `if __name__ == "__main__"`, as many a script has not.
SCRIPT = """
import sys
from termloom_models import Task, fit
from termloom_models.drafting import processes

pairs = [("red liver", "foie rouge"), ("red skin", "peau rouge")]
model = fit(Task(("en", "fr"), [], [], pairs), drafts=True)
drafts = processes.DraftingProcesses(model.drafter, 2).draft(["skin"] * 100_000, [False] * 100_000)
print(next(drafts)[0].term, flush=True)
sys.stdin.read()
"""


@pytest.fixture(scope="module")
def model():
    return fit(task(100), drafts=True)


@pytest.fixture(autouse=True)
def for_any_size(monkeypatch):
    monkeypatch.setattr(processes, "core_count", lambda: 2)
    monkeypatch.setattr(processes, "FEWEST_TERMS_TO_DRAFT", 0)
    monkeypatch.setattr(processes, "FEWEST_PAIRS_FOR_HEAD_START", 0)


def task(seeds):
    return task_of(PAIRS[:160], seeds, targets=[target for _, target in PAIRS[:130]])


def drafting_processes():
    alive = [child for child in psutil.Process().children() if child.status() != psutil.STATUS_ZOMBIE]
    return [child for child in alive if "child_process" in str(child.cmdline())]


def described(lists):
    return [[(*one, one.origin, getattr(one, "parts", ())) for one in found] for found in lists]


def test_they_give_the_same_lists_and_then_end(model):
    each = model.suggest_each(TERMS, 8)
    first = next(each)
    assert len(drafting_processes()) == 2
    assert described([first, *each]) == described(model.suggest(TERMS, 8))
    assert not drafting_processes()


def test_the_work_of_one_that_is_killed_is_done_all_the_same(model):
    terms = TERMS * 3
    each = model.suggest_each(terms, 8)
    first = next(each)
    for child in drafting_processes():
        child.kill()
    assert described([first, *each]) == described(model.suggest(terms, 8))


def test_the_drafter_is_fitted_even_if_its_process_is_killed(model, monkeypatch):
    monkeypatch.setattr(processes, "FEWEST_PAIRS_TO_FIT", 0)
    fitted = fit(task(100), lambda done, label: [child.kill() for child in drafting_processes()], drafts=True)
    assert fitted.report == model.report


def test_one_fits_the_same_drafter_beside_the_ranker(model, monkeypatch):
    monkeypatch.setattr(processes, "FEWEST_PAIRS_TO_FIT", 0)
    running = []
    fitted = fit(task(100), lambda done, label: running.append(len(drafting_processes())), drafts=True)
    assert running[0] == 1
    assert not drafting_processes()
    assert fitted.report == model.report
    assert described(fitted.suggest(TERMS, 8)) == described(model.suggest(TERMS, 8))


def test_an_update_gives_one_a_head_start(model):
    updated = update(model, task(105)).model
    assert len(drafting_processes()) == 1
    assert described(updated.suggest_each(TERMS, 8)) == described(updated.suggest(TERMS, 8))
    assert not drafting_processes()


def test_none_is_left_by_an_update_that_takes_a_full_run(model):
    assert update(model, task(150)) is None
    assert not drafting_processes()


def test_they_end_when_their_parent_is_killed(tmp_path):
    (script := tmp_path / "script.py").write_text(SCRIPT)
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen([sys.executable, script], text=True, **pipes) as parent:
        assert parent.stdout.readline() == "peau\n"
        assert psutil.Process(parent.pid).children()
        parent.kill()
        # They share its output, which ends only when the last of them has.
        parent.communicate(timeout=120)
