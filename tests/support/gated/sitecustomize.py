"""Python runs this as a process starts, if this folder is on its path. See tests/support/gate.py."""

import os
import re
import time
from contextlib import suppress
from pathlib import Path

from sqlalchemy import Engine, event

GATE = Path(os.environ["TESTS_GATE"])


@event.listens_for(Engine, "before_cursor_execute")
def wait_at_the_gate(connection, cursor, statement, *_):
    with suppress(FileNotFoundError):
        while (pattern := GATE.read_text()) and re.match(pattern, statement):
            time.sleep(0.05)
