"""Projects: their settings, their lock and their counts."""

from termloom.projects.lifecycle import (
    create,
    find,
    free_slug,
    listing,
    lock,
    lock_for_change,
    named,
    note_major_change,
    progress,
    remove,
    require_active,
)
from termloom.projects.settings import MAX_CANDIDATES_SHOWN, Changes, change, method_of

__all__ = [
    "MAX_CANDIDATES_SHOWN",
    "Changes",
    "change",
    "create",
    "find",
    "free_slug",
    "listing",
    "lock",
    "lock_for_change",
    "method_of",
    "named",
    "note_major_change",
    "progress",
    "remove",
    "require_active",
]
