"""Projects: their settings, their lock and their counts."""

from termloom.projects.lifecycle import (
    create,
    find,
    free_slug,
    listing,
    named,
)
from termloom.projects.locking import (
    forget_what_was_read,
    lock,
    lock_for_change,
    note_major_change,
    require_active,
)
from termloom.projects.removal import remove
from termloom.projects.settings import Changes, change

__all__ = [
    "Changes",
    "change",
    "create",
    "find",
    "forget_what_was_read",
    "free_slug",
    "listing",
    "lock",
    "lock_for_change",
    "named",
    "note_major_change",
    "remove",
    "require_active",
]
