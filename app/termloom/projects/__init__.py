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
from termloom.projects.settings import Changes, change

__all__ = [
    "Changes",
    "change",
    "create",
    "find",
    "free_slug",
    "listing",
    "lock",
    "lock_for_change",
    "named",
    "note_major_change",
    "progress",
    "remove",
    "require_active",
]
