"""A Postgres server of the tests' own, on loopback."""

import os
import shutil
import socket
import subprocess
import tempfile
from itertools import count
from pathlib import Path

import psycopg

from tests.support.installation import lacking


class Postgres:
    def __init__(self):
        debian = sorted(map(str, Path("/usr/lib/postgresql").glob("*/bin")), reverse=True)
        self.pg_ctl = shutil.which("pg_ctl") or shutil.which("pg_ctl", path=os.pathsep.join(debian))
        if self.pg_ctl is None:
            lacking("PostgreSQL, for instance with: apt-get install postgresql")
        self.folder = tempfile.mkdtemp(prefix="termloom-postgres-")
        # It refuses to run as root.
        self.user = "postgres" if hasattr(os, "geteuid") and os.geteuid() == 0 else None
        if self.user:
            shutil.chown(self.folder, self.user)
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        self.numbers = count()
        self.control("init", "-o", "--username=tests --auth=trust --encoding=UTF8 --locale=C --no-sync")
        self.control("start", "-o", f"-p {self.port} -h 127.0.0.1 -k '' -c fsync=off")

    def control(self, *arguments):
        command = [self.pg_ctl, *arguments, "--silent", "-D", self.folder, "-l", f"{self.folder}/log"]
        subprocess.run(command, check=True, user=self.user, cwd=self.folder)

    def new_database(self, like=None):
        """Returns its URL. `like` is that of one to copy."""
        name, template = f"test_{next(self.numbers)}", like.rpartition("/")[2] if like else "template1"
        server = f"postgresql://tests@127.0.0.1:{self.port}"
        with psycopg.connect(f"{server}/postgres", autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name} TEMPLATE {template}")
        return f"{server}/{name}"

    def remove(self):
        self.control("stop", "--mode", "immediate")
        shutil.rmtree(self.folder)
