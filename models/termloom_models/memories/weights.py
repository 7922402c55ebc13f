"""What each feature of an option is worth, before a project's own seeds adjust it."""

WEIGHTS = {
    "any": 1.0,
    "share": 2.0,
    "log share": 1.0,
    "dice": 1.0,
    "form's share, base term": 0.5,
    "baseness, base term": 1.5,
    "form's share, inflected term": 1.0,
    "unseen form": -1.0,
}
