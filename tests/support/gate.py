"""Keeps real processes from getting past a statement, so that even a slow test interrupts them in time."""

import os
import tempfile
from contextlib import contextmanager
from pathlib import Path

_GATE = Path(tempfile.gettempdir(), f"termloom-gate-{os.getpid()}")
# For the environment of the processes that are to heed it.
GATED = {"PYTHONPATH": str(Path(__file__).with_name("gated")), "TESTS_GATE": str(_GATE)}

MODEL_GOES_LIVE = "UPDATE projects SET .*live_model_id="
IMPORT_IS_SHOWN = "UPDATE imports SET .*revision="


@contextmanager
def holding_back(statement):
    """A statement that matches this pattern waits until the block has ended."""
    _GATE.write_text(statement)
    try:
        yield
    finally:
        _GATE.unlink()
