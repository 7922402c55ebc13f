"""A pause for Python's cycle collector."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def without_garbage_collection() -> Iterator[None]:
    """Counting makes a million small objects that all stay. Scanning them took a fifth of the time."""
    # Only a thread that will switch it on again may switch it off.
    if was_on := gc.isenabled():
        gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()
