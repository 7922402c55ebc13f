"""Logs go to standard error, as text or as one JSON object a line."""

import logging
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from termloom.settings import Settings

FIELDS = "%(asctime)s %(levelname)s %(name)s %(message)s"


def configure(settings: "Settings") -> None:
    from pythonjsonlogger.json import JsonFormatter

    handler = logging.StreamHandler()
    handler.setFormatter((JsonFormatter if settings.log_format == "json" else logging.Formatter)(FIELDS))
    # Libraries stay at warnings: below that they log addresses and queries.
    logging.basicConfig(level=logging.WARNING, handlers=[handler])
    logging.captureWarnings(True)
    logging.getLogger("termloom").setLevel(settings.log_level.upper())
