"""The `termloom` command on a data folder of its own: as real processes, or within the test's."""

import io
import os
import re
import signal
import subprocess
import sys
import time
from contextlib import chdir, redirect_stderr, redirect_stdout, suppress
from pathlib import Path
from unittest.mock import patch

import httpx2
import psutil
import pytest

from termloom import cli

COMMAND_WITH_EXTRAS = str(Path(sys.executable).with_name("termloom"))
# `.ci/run` names that of a plain install from the wheel.
COMMAND = os.environ.get("TERMLOOM_TESTS_COMMAND") or COMMAND_WITH_EXTRAS


def eventually(check, seconds=240, pause=0.1):
    """Wait for a true value. The limit only ends a test that hangs."""
    deadline = time.monotonic() + seconds
    while not (value := check()):
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(pause)
    return value


def lacking(what_to_install):
    """CI installs every outside program, so there a skip would hide a broken set-up."""
    (pytest.fail if os.environ.get("TERMLOOM_TESTS_NEED_ALL") else pytest.skip)(f"Install {what_to_install}.")


def has_ended(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


class Installation:
    def __init__(self, settings, folder):
        self.folder, self.command = folder, COMMAND
        self.environment = {
            name: value for name, value in os.environ.items() if not name.startswith("TERMLOOM_")
        }
        self.environment["TERMLOOM_DATA_DIR"] = str(settings.data_dir)
        self.environment["TERMLOOM_DATABASE_URL"] = settings.database_url or ""
        # A killed process leaves its temporary files behind.
        self.environment["TMPDIR"] = str(folder)
        self.processes = []

    def run(self, *arguments, stdin="", fails=False):
        """Returns what the command printed: its result, or its complaint if it is meant to fail."""
        done = subprocess.run(
            [self.command, *map(str, arguments)],
            input=stdin,
            env=self.environment,
            cwd=self.folder,
            capture_output=True,
            encoding="utf-8",
            timeout=400,
        )
        assert bool(done.returncode) == fails, done.stderr
        assert "Traceback" not in done.stderr, done.stderr
        return done.stderr if fails else done.stdout

    def call(self, *arguments, stdin="", fails=False):
        """Like `run`, without the seconds that a new process takes to start."""
        with (
            patch.dict(os.environ, self.environment, clear=True),
            patch.multiple(sys, argv=["termloom", *map(str, arguments)], stdin=io.StringIO(stdin)),
            chdir(self.folder),
            redirect_stdout(io.StringIO()) as result,
            redirect_stderr(io.StringIO()) as complaint,
            pytest.raises(SystemExit) as ending,
        ):
            cli.main()
        said = f"{complaint.getvalue()}{ending.value.code}"
        assert bool(ending.value.code) == fails, said
        return said if fails else result.getvalue()

    def start(self, *arguments):
        """In a process group of its own, as from a terminal."""
        self.log = self.folder / f"process-{len(self.processes)}.log"
        self.output = self.log.with_suffix(".out")
        with self.output.open("w") as output, self.log.open("w") as log:
            process = subprocess.Popen(
                [self.command, *map(str, arguments)],
                env=self.environment,
                cwd=self.folder,
                stdout=output,
                stderr=log,
                process_group=0,
            )
        self.processes.append(process)
        return process

    def serve(self, port=0, command="serve"):
        self.server = self.start(command, "--port", port)
        self.url = self.printed(r"http://[\d.]+:\d+")
        httpx2.get(f"{self.url}/healthz", timeout=120).raise_for_status()
        return self.url

    def worker(self):
        """The process that does the server's jobs."""

        def living():
            for child in psutil.Process(self.server.pid).children():
                with suppress(psutil.NoSuchProcess):
                    if "spawn_main" in " ".join(child.cmdline()):
                        return child
            return None

        return eventually(living)

    def printed(self, pattern):
        """Wait until the process that was started last has printed or logged this."""

        def found():
            has_run_out = self.processes[-1].poll() is not None
            text = self.output.read_text("utf-8") + self.log.read_text("utf-8")
            match = re.search(pattern, text)
            assert match or not has_run_out, text
            return match

        return eventually(found)[0]

    def stop(self):
        for process in self.processes:
            process.terminate()
        for process in self.processes:
            try:
                process.wait(60)
            except subprocess.TimeoutExpired:
                os.killpg(process.pid, signal.SIGKILL)
                raise
