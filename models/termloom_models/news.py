"""How much must be new before an update ranks a term again, and before it takes a full run."""

# A word is news if the changed pairs are this share of all pairs that have it.
NEWS = 0.2
# What an update keeps, such as the forest, suits the project until its seeds have changed by this factor.
GROWTH = 1.3


def has_outgrown(at_full_run: int, now: int) -> bool:
    return max(at_full_run, now) > GROWTH * min(at_full_run, now)
