"""What people note about a concept, for each other."""

from collections.abc import Sequence

from sqlalchemy import bindparam, select
from sqlalchemy.orm import Session

from termloom import projects
from termloom.decisions.history import history_of
from termloom.errors import InvalidInput
from termloom.formats import clean_prose
from termloom.store import Comment, Concept, Project, State, User

MAX_LENGTH = 2000

_COMMENTS = select(Comment).filter_by(concept_id=bindparam("concept")).order_by(Comment.id)


def add(session: Session, project: Project, user: User, concept: Concept, text: str) -> Comment:
    """Sending the same words twice in a row adds them once."""
    text = clean_prose(text)
    if not 0 < len(text) <= MAX_LENGTH:
        raise InvalidInput(f"A comment has 1 to {MAX_LENGTH:,} characters.")
    projects.lock_for_change(session, project)
    comment = next(reversed(on(session, concept, user)), None)
    if comment is None or (comment.user_id, comment.text) != (user.id, text):
        comment = Comment(concept_id=concept.id, user=user, text=text)
        session.add(comment)
    session.commit()
    return comment


def on(session: Session, concept: Concept, reader: User | None = None) -> Sequence[Comment]:
    """Oldest first, without those that could give a blind answer away to the reader."""
    comments = session.scalars(_COMMENTS, {"concept": concept.id}).all()
    if comments and reader and concept.state in (State.OPEN, State.IN_REVIEW):
        blind = {id for id, opinion in history_of(session, concept).outcome().held.items() if opinion.blind}
        # Those who disagree can still go back and change their answers.
        if concept.state is State.OPEN or reader.id in blind:
            return [comment for comment in comments if comment.user_id not in blind - {reader.id}]
    return comments
