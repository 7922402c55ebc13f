"""A Postgres server of the tests' own, on loopback."""

import os
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from itertools import count
from pathlib import Path

import psycopg

from tests.support.installation import lacking
from tests.support.ports import reserved_port


class Postgres:
    def __init__(self, port):
        debian = sorted(map(str, Path("/usr/lib/postgresql").glob("*/bin")), reverse=True)
        self.pg_ctl = shutil.which("pg_ctl") or shutil.which("pg_ctl", path=os.pathsep.join(debian))
        if self.pg_ctl is None:
            lacking("PostgreSQL, for instance with: apt-get install postgresql")
        self.folder = tempfile.mkdtemp(prefix="termloom-postgres-")
        # It refuses to run as root.
        self.user = "postgres" if hasattr(os, "geteuid") and os.geteuid() == 0 else None
        if self.user:
            shutil.chown(self.folder, self.user)
        self.port = port
        self.numbers = count()
        self.control("init", "-o", "--username=tests --auth=trust --encoding=UTF8 --locale=C --no-sync")
        self.start()

    def start(self):
        self.control("start", "-o", f"-p {self.port} -h 127.0.0.1 -k '' -c fsync=off")

    @contextmanager
    def crashed(self):
        self.control("stop", "--mode", "immediate")
        try:
            yield
        finally:
            self.start()

    def control(self, *arguments):
        command = [self.pg_ctl, *arguments, "--silent", "-D", self.folder, "-l", f"{self.folder}/log"]
        subprocess.run(command, check=True, user=self.user, cwd=self.folder)

    def new_database(self, like=None, tablespace="DEFAULT", encoding=None):
        """Returns its URL. `like` is that of one to copy."""
        name, template = f"test_{next(self.numbers)}", like.rpartition("/")[2] if like else "template1"
        kind = f"TEMPLATE template0 ENCODING {encoding}" if encoding else f"TEMPLATE {template}"
        self._execute(f"CREATE DATABASE {name} {kind} TABLESPACE {tablespace}")
        return self._url(name)

    @contextmanager
    def database_in(self, folder, like):
        """Yields the URL of a database whose tables are kept in this folder."""
        (tables := folder / "tables").mkdir()
        if self.user:
            folder.chmod(0o755)
            shutil.chown(tables, self.user)
        self._execute(f"CREATE TABLESPACE elsewhere LOCATION '{tables}'")
        url = self.new_database(like, "elsewhere")
        yield url
        self._execute(f"DROP DATABASE {url.rpartition('/')[2]} WITH (FORCE)")
        self._execute("DROP TABLESPACE elsewhere")

    @contextmanager
    def pooled(self, url):
        """Yields the URL of the same database behind PgBouncer, in session mode."""
        program = shutil.which("pgbouncer") or shutil.which("pgbouncer", path="/usr/sbin")
        if program is None:
            lacking("PgBouncer, for instance with: apt-get install pgbouncer")
        settings = Path(self.folder, "pgbouncer.ini")
        with reserved_port() as port:
            settings.write_text(
                f"[databases]\n* = host=127.0.0.1 port={self.port} user=tests\n[pgbouncer]\n"
                f"listen_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\nauth_type = any\n"
            )
            with subprocess.Popen([program, settings], user=self.user, stderr=subprocess.PIPE) as pooler:
                try:
                    assert any(b"listening on" in line for line in pooler.stderr)
                    yield url.replace(f":{self.port}/", f":{port}/")
                finally:
                    pooler.kill()

    def _execute(self, statement):
        with psycopg.connect(self._url("postgres"), autocommit=True) as connection:
            connection.execute(statement)

    def _url(self, name):
        return f"postgresql://tests@127.0.0.1:{self.port}/{name}"

    def remove(self):
        self.control("stop", "--mode", "immediate")
        shutil.rmtree(self.folder)
