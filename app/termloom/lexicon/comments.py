"""What people note about a concept, for each other."""

from collections.abc import Sequence

from sqlalchemy import bindparam, select
from sqlalchemy.orm import Session

from termloom import projects
from termloom.decisions import history
from termloom.errors import InvalidInput
from termloom.formats import clean_prose
from termloom.store import Comment, Concept, Project, Side, State, User

MAX_LENGTH = 2000

_COMMENTS = (
    select(Comment)
    .filter_by(project_id=bindparam("project"), concept_id=bindparam("concept"))
    .order_by(Comment.id)
)


def add(session: Session, project: Project, user: User, concept: Concept, text: str) -> Comment:
    """Sending the same words twice in a row adds them once."""
    text = clean_prose(text)
    if not 0 < len(text) <= MAX_LENGTH:
        raise InvalidInput(f"A comment has 1 to {MAX_LENGTH:,} characters.")
    projects.lock_for_change(session, project)
    comment = next(reversed(on(session, project, concept, user)), None)
    if comment is None or (comment.user_id, comment.text) != (user.id, text):
        comment = Comment(project_id=project.id, concept_id=concept.id, user=user, text=text)
        session.add(comment)
    session.commit()
    return comment


def on(session: Session, project: Project, concept: Concept, reader: User | None = None) -> Sequence[Comment]:
    """Oldest first, without those that could give a blind answer away to the reader."""
    comments = session.scalars(_COMMENTS, {"project": project.id, "concept": concept.id}).all()
    if not (comments and reader and project.side_of(concept) is Side.SOURCE):
        return comments
    outcome = history.of(session, history.status_of(session, project, concept)).outcome()
    blind = {id for id, opinion in outcome.held.items() if opinion.blind}
    # Those who disagree can still go back and change their answers.
    if outcome.state is State.OPEN or (outcome.state is State.IN_REVIEW and reader.id in blind):
        return [comment for comment in comments if comment.user_id not in blind - {reader.id}]
    return comments
