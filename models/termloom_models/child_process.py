"""A Python process that makes calls for this one.

A process pool shares one pipe among its processes, and waits for ever if one is killed in the middle of an
answer. Here each has its own pipe, which ends when it does. Nor does it import the program that started it.
"""

import os
import pickle
import sys
import weakref
from collections.abc import Callable
from contextlib import suppress
from queue import Empty, SimpleQueue
from subprocess import PIPE, Popen
from threading import Thread
from typing import IO, Any, TypeVarTuple

Arguments = TypeVarTuple("Arguments")

LENGTH_BYTES = 8


class ChildEnded(Exception):
    """It was killed, was idle for too long, or met an error, which it has printed."""


class ChildProcess:
    """It ends when `end` is called, when this object goes, when this process does, and when it is idle."""

    def __init__(self, idle_seconds: float) -> None:
        process = Popen(
            [sys.executable, "-P", "-c", f"from {__name__} import _serve; _serve({idle_seconds})"],
            stdin=PIPE,
            stdout=PIPE,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))},
            # Ctrl-C is for the parent to handle. A whole new session would escape the parent's low priority.
            process_group=0,
        )
        assert process.stdin
        self._calls = process.stdin
        self._answers: SimpleQueue[bytes] = SimpleQueue()
        self.end: Callable[[], object] = weakref.finalize(self, _kill, process, self._calls)
        Thread(target=_collect_answers, args=(process, self._answers), daemon=True).start()

    def ask(self, function: Callable[[*Arguments], object], *arguments: *Arguments) -> None:
        """It does not wait for the answer. If the process has ended, `answer` will say so."""
        with suppress(OSError):
            _send(self._calls, (function, arguments))

    def answer(self) -> Any:
        """What the next of the calls returned."""
        if message := self._answers.get():
            return pickle.loads(message)
        self._answers.put(message)
        raise ChildEnded


def _kill(process: Popen[bytes], calls: IO[bytes]) -> None:
    process.kill()
    process.wait()
    with suppress(OSError):
        calls.close()


def _collect_answers(process: Popen[bytes], answers: SimpleQueue[bytes]) -> None:
    assert process.stdout
    _receive_all(process.stdout, answers)
    answers.put(b"")
    process.wait()


def _serve(idle_seconds: float) -> None:
    calls: SimpleQueue[bytes] = SimpleQueue()

    def end_with_parent() -> None:
        _receive_all(os.fdopen(os.dup(0), "rb"), calls)
        os._exit(0)

    Thread(target=end_with_parent, daemon=True).start()
    answers, sys.stdout = sys.stdout.buffer, sys.stderr
    call = calls.get()
    with suppress(Empty, BrokenPipeError):
        while True:
            function, arguments = pickle.loads(call)
            _send(answers, function(*arguments))
            call = calls.get(timeout=idle_seconds)
    os._exit(0)


def _send(pipe: IO[bytes], value: object) -> None:
    message = pickle.dumps(value)
    pipe.writelines([len(message).to_bytes(LENGTH_BYTES), message])
    pipe.flush()


def _receive_all(pipe: IO[bytes], messages: SimpleQueue[bytes]) -> None:
    """Until the other side ends. Half a message is dropped."""
    with pipe:
        while length := int.from_bytes(pipe.read(LENGTH_BYTES)):
            if len(message := pipe.read(length)) == length:
                messages.put(message)
