import os

import pytest

from termloom_models.child_process import LENGTH_BYTES, ChildEnded, ChildProcess

pytestmark = pytest.mark.slow


def test_answers_come_in_order_whatever_their_size_and_whatever_is_printed():
    child = ChildProcess(idle_seconds=600)
    child.ask(bytes, 1_000_000)
    child.ask(print, "noise")
    child.ask(len, "x" * 1_000_000)
    assert [child.answer() for _ in range(3)] == [bytes(1_000_000), None, 1_000_000]


def test_nobody_waits_for_the_rest_of_an_answer():
    child = ChildProcess(idle_seconds=600)
    child.ask(os.write, 1, (1000).to_bytes(LENGTH_BYTES) + b"half")
    child.ask(os._exit, 1)
    for _ in range(2):
        with pytest.raises(ChildEnded):
            child.answer()
        child.ask(abs, -1)


def test_an_idle_one_ends_and_its_answer_is_kept():
    child = ChildProcess(idle_seconds=0)
    child.ask(abs, -1)
    assert child.answer() == 1
    with pytest.raises(ChildEnded):
        child.answer()
