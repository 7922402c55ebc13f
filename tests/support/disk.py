"""A small disk of a test's own, which can really be filled."""

import errno
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest


class Disk:
    """Mounting takes root on Linux. Elsewhere this is a plain folder, and `can_fill` is false."""

    def __init__(self):
        self.folder = Path(tempfile.mkdtemp(prefix="termloom-disk-"))
        mount = ["mount", "-t", "tmpfs", "-o", "size=150m", "tmpfs", self.folder]
        self.can_fill = shutil.which("mount") and subprocess.run(mount, capture_output=True).returncode == 0

    @contextmanager
    def full(self):
        assert self.can_fill
        ballast = self.folder / "ballast"
        with ballast.open("wb", buffering=0) as file, pytest.raises(OSError, match=f"Errno {errno.ENOSPC}"):
            while True:
                file.write(bytes(1024 * 1024))
        yield
        ballast.unlink()

    def remove(self):
        if self.can_fill:
            subprocess.run(["umount", "--lazy", self.folder], check=True)
        shutil.rmtree(self.folder)
