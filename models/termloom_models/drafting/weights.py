"""The features of a draft, and what each is worth before a project's own pairs have adjusted it."""

# Summed over the pieces of a draft.
PIECE = {
    "piece": -0.26,
    "forward": 0.35,
    "backward": 0.05,
    "forward by words": 0.16,
    "backward by words": -0.11,
    "seen once": 0.12,
    "phrase": -0.44,
    "pattern": 0.02,
    "left out": -2.53,
    "ending after": 0.55,
    "last word": 0.36,
    "first word": 0.58,
    "inflected": -1.16,
    "inflection": 0.41,
    "borrowed": -0.99,
    "coined": -1.64,
    "coinage": 0.6,
    "copied": -3.94,
    "name": 0.99,
    "from bridge": -1.5,
    "looked up": -0.71,
    "resemblance": 0.91,
    "coining doubt": 0.97,
    "joined": -2.2,
    "joining": 1.09,
    "too long": -1.29,
    "too short": -1.45,
    "unlinked": -0.81,
    "unattested": 0.4,
    "likeness": 0.66,
    "tokens": 0.31,
}
# Found during the search.
PATH = {"order": 0.7, "touching": 0.38, "joint": 0.71, "joint tokens": 0.21, "words": 0.23, "endings": 0.18}
# Of a whole draft.
WHOLE = {
    "repeats": -0.04,
    "open brackets": -2.32,
    "open end": -4.0,
    "taken": -1.11,
    "echo pairs": 0.44,
    "agreement": 0.29,
    "last letters": 0.38,
}
DRAFT = PIECE | PATH | WHOLE

# For the log odds that any of a term's drafts is right. From the fifth on, they are the best draft's.
CONFIDENCE = {
    "base": 1.28,
    "lead": 0.75,
    "echoed share": 2.29,
    "length": 0.0,
    "forward": 0.01,
    "piece": -0.2,
    "seen once": -0.51,
    "coined": -0.2,
    "coining doubt": 0.66,
    "joined": -2.04,
    "copied": -2.57,
    "borrowed": -0.52,
    "inflected": -0.19,
    "unattested": 0.13,
    "likeness": 0.17,
    "too short": -1.27,
    "too long": -0.98,
    "joint": 0.35,
    "taken": -0.6,
    "open end": -3.0,
}
