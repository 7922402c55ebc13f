"""The features of a draft, and what each is worth before a project's own pairs have adjusted it."""

# Summed over the pieces of a draft.
PIECE = {
    "piece": 0.06,
    "forward": 0.32,
    "backward": 0.2,
    "forward by words": 0.15,
    "backward by words": -0.09,
    "seen once": 0.1,
    "phrase": -0.13,
    "pattern": 0.13,
    "left out": -2.51,
    "ending after": 0.48,
    "last word": 0.31,
    "first word": 0.51,
    "inflected": -1.22,
    "inflection": 0.37,
    "borrowed": -1.1,
    "coined": -1.65,
    "coinage": 0.57,
    "copied": -3.42,
    "name": 1.07,
    "from bridge": -1.5,
    "looked up": -0.98,
    "resemblance": 1.01,
    "coining doubt": 0.85,
    "joined": -2.73,
    "joining": 0.72,
    "too long": -1.26,
    "too short": -1.1,
    "unlinked": -0.91,
    "unattested": 0.04,
    "likeness": 0.54,
    "tokens": 0.33,
}
# Found during the search.
PATH = {"order": 0.56, "touching": 0.31, "joint": 0.74, "joint tokens": 0.11, "words": 0.2, "endings": 0.21}
# Of a whole draft.
WHOLE = {
    "repeats": -0.19,
    "open brackets": -2.12,
    "taken": -1.09,
    "echo pairs": 0.47,
    "agreement": 0.26,
    "last letters": 0.29,
}
DRAFT = PIECE | PATH | WHOLE

# For the log odds that any of a term's drafts is right. From the fifth on, they are the best draft's.
CONFIDENCE = {
    "base": 1.89,
    "lead": 0.84,
    "echoed share": 1.97,
    "length": -0.21,
    "forward": -0.03,
    "piece": -0.16,
    "seen once": -0.6,
    "coined": -0.17,
    "coining doubt": 0.65,
    "joined": -2.2,
    "copied": -2.29,
    "borrowed": -0.9,
    "inflected": -0.17,
    "unattested": 0.1,
    "likeness": 0.13,
    "too short": -1.26,
    "too long": -0.92,
    "joint": 0.05,
    "taken": -1.34,
}
