"""The real `termloom` command, as separate processes on a data folder of its own."""

import os
import re
import subprocess
import sys
import time
from pathlib import Path

import httpx2
import pytest

COMMAND = str(Path(sys.executable).with_name("termloom"))


def eventually(check, seconds=240):
    """Wait for a true value. The limit only ends a test that hangs."""
    deadline = time.monotonic() + seconds
    while not (value := check()):
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.05)
    return value


def lacking(what_to_install):
    """CI installs every outside program, so there a skip would hide a broken set-up."""
    (pytest.fail if os.environ.get("TERMLOOM_TESTS_NEED_ALL") else pytest.skip)(f"Install {what_to_install}.")


class Installation:
    def __init__(self, settings, folder):
        self.folder = folder
        self.environment = {
            name: value for name, value in os.environ.items() if not name.startswith("TERMLOOM_")
        }
        self.environment["TERMLOOM_DATA_DIR"] = str(settings.data_dir)
        self.environment["TERMLOOM_DATABASE_URL"] = settings.database_url or ""
        self.processes = []

    def run(self, *arguments, stdin="", fails=False):
        done = subprocess.run(
            [COMMAND, *map(str, arguments)],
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

    def start(self, *arguments):
        self.log = self.folder / f"process-{len(self.processes)}.log"
        with self.log.open("w") as log:
            process = subprocess.Popen(
                [COMMAND, *map(str, arguments)], env=self.environment, stdout=log, stderr=subprocess.STDOUT
            )
        self.processes.append(process)
        return process

    def serve(self, port=0, command="serve"):
        self.server = self.start(command, "--port", port)
        self.url = self.printed(r"http://[\d.]+:\d+")
        httpx2.get(f"{self.url}/healthz", timeout=60).raise_for_status()
        return self.url

    def printed(self, pattern):
        return eventually(lambda: re.search(pattern, self.log.read_text("utf-8")))[0]

    def stop(self):
        for process in self.processes:
            process.terminate()
            process.wait(30)
