from datetime import datetime

from fastapi import APIRouter
from pydantic import BaseModel, Field

from termloom.lexicon import comments, lookup
from termloom.store import Comment, Side
from termloom.web.api.auth import Annotator, Viewer
from termloom.web.api.schemas import Body

router = APIRouter(prefix="/projects/{slug}/comments")


class NewComment(Body):
    id: str = Field(description="The concept.")
    side: Side = Side.SOURCE
    text: str


class CommentOut(BaseModel):
    user: str
    text: str
    created_at: datetime


@router.get("")
def list_comments(visit: Viewer, id: str, side: Side = Side.SOURCE) -> list[CommentOut]:
    """Those on one concept, oldest first."""
    concept = lookup.concept_with_id(visit.session, visit.project, side, id)
    return [
        _show(comment) for comment in comments.on(visit.session, visit.project, concept, visit.blind_reader)
    ]


@router.post("", status_code=201)
def add_comment(visit: Annotator, body: NewComment) -> CommentOut:
    concept = lookup.concept_with_id(visit.session, visit.project, body.side, body.id)
    return _show(comments.add(visit.session, visit.project, visit.user, concept, body.text))


def _show(comment: Comment) -> CommentOut:
    return CommentOut(user=comment.user.name, text=comment.text, created_at=comment.created_at)
