"""Many terms are drafted in other processes."""

import subprocess
import sys

import psutil
import pytest

from termloom_models import fit
from termloom_models.drafting import processes
from tests.models.invented import invent_pairs, task_of

pytestmark = pytest.mark.slow

PAIRS = invent_pairs()
# It has no `if __name__ == "__main__"`, as many a script has not.
SCRIPT = """
import sys
from termloom_models import Task, fit
from termloom_models.drafting import processes

pairs = [("red liver", "foie rouge"), ("red skin", "peau rouge")]
model = fit(Task(("en", "fr"), [], [], pairs), drafts=True)
drafts = processes.draft_all(model.drafter, ["skin"] * 100_000, [False] * 100_000)
print(next(drafts)[0].term, flush=True)
sys.stdin.read()
"""


def test_they_give_the_same_lists_and_then_end(monkeypatch):
    model = fit(task_of(PAIRS[:160], 100, targets=[target for _, target in PAIRS[:130]]), drafts=True)
    terms = [source for source, _ in PAIRS[90:200]]
    monkeypatch.setattr(processes, "pay_off", lambda count: True)
    before = set(psutil.Process().children())
    each = model.suggest_each(terms, 8)
    lists = [next(each)]
    drafting = [
        child for child in set(psutil.Process().children()) - before if "popen_loky" in str(child.cmdline())
    ]
    lists += each

    def described(lists):
        return [[(*one, one.origin, getattr(one, "parts", ())) for one in found] for found in lists]

    assert described(lists) == described(model.suggest(terms, 8))
    assert drafting
    assert not any(child.is_running() for child in drafting)


def test_they_end_when_their_parent_is_killed(tmp_path):
    (script := tmp_path / "script.py").write_text(SCRIPT)
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen([sys.executable, script], text=True, **pipes) as parent:
        assert parent.stdout.readline() == "peau\n"
        assert psutil.Process(parent.pid).children()
        parent.kill()
        # They share its output, which ends only when the last of them has.
        parent.communicate(timeout=120)
