"""The sample project that the empty home page offers."""

from sqlalchemy.orm import Session

from termloom import projects
from termloom.folders import SAMPLE
from termloom.formats import ReadOptions
from termloom.imports import uploads
from termloom.store import FileRole, Project

NAME = "Sample: medical terms (model-written)"
# The surest terms come first, so a newcomer would not meet these for a long while.
TIP = (
    "The lexicon lacks some translations. To accept a draft, edit one or type your own, "
    "narrow the queue to “recurrent laryngitis”, “knee pain” or “wheelchair”. The memory has “splint”."
)


def create(session: Session) -> Project:
    project = projects.create(session, projects.free_slug(session, "sample"), ("en", "fr"), NAME)
    # Few enough for a newcomer to see a retraining in their first minutes.
    projects.change(session, project, projects.Changes(retrain_after_decisions=10))
    received = []
    for role in FileRole:
        name = f"{role}.txt" if role.is_corpus else f"{role}.tsv"
        with (SAMPLE / name).open("rb") as file:
            received.append(uploads.receive(session, project, role, name, file, ReadOptions()))
    for upload in received:
        uploads.start(session, project, upload)
    return project
