"""Keep Python's cycle collector from going through the libraries' own objects again and again."""

import atexit
import gc
from functools import cache


# Only once: garbage that a later call froze would never be freed.
@cache
def collect_less() -> None:
    """Call it when the imports are done. It saves a tenth of an import's time, and pauses in requests."""
    gc.freeze()
    gc.set_threshold(5000)
    # Or a command that has trained would spend seconds on a last collection.
    atexit.register(gc.freeze)
