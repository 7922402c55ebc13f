"""An edit of the source lexicon is made once, and enters the log of every project that shares it."""

from collections.abc import Sequence

from sqlalchemy import ColumnElement, exists, select
from sqlalchemy.orm import Session

from termloom.accounts import permissions
from termloom.accounts.permissions import Action
from termloom.decisions import applying, log
from termloom.projects import termbase
from termloom.store import Change, Concept, Edit, FileRole, Import, Operation, Project, User
from termloom.store.batches import in_batches
from termloom.store.visibility import WITH_PENDING

# The files that may change the source lexicon.
SHARED_ROLES = FileRole.SOURCE, FileRole.SEED
_SHARED_OPERATIONS = [operation for operation in Operation if not operation.concerns_a_pair]


def spread(session: Session, project: Project, changes: Sequence[Change]) -> None:
    """Log the edits of source concepts among these in each sibling, and bring the sibling up to date.

    Call it once the edits are carried out, with the lock held. It refuses the edits of a person who lacks
    the right in a sibling, so the caller must not have committed.
    """
    siblings = termbase.siblings(session, project)
    if not (siblings and (shared := among(session, project, changes))):
        return
    for user_id in {edit.user_id for edit in shared if edit.user_id}:
        permissions.require_on_source(session, session.get_one(User, user_id), Action.EDIT_TERMS, project)
    for sibling in siblings:
        log.append(session, sibling, shared)
        applying.apply(session, sibling, {edit.concept_id or 0 for edit in shared})


def among(session: Session, project: Project, changes: Sequence[Change]) -> list[Edit]:
    """Those that edit the source lexicon."""
    edits = [each for each in changes if isinstance(each, Edit) and not _is_one_projects(each)]
    sources: set[int] = set()
    for ids in in_batches({edit.concept_id for edit in edits}):
        found = select(Concept.id).where(Concept.id.in_(ids), _is_source(project))
        sources.update(session.scalars(found, execution_options=WITH_PENDING))
    return [edit for edit in edits if edit.concept_id in sources]


def is_shared(project: Project) -> ColumnElement[bool]:
    """Picks the entries of a log that its siblings' logs have too: those of `among`, and their imports."""
    entry = Change.__table__.c
    of_a_source = exists().where(Concept.id == entry.concept_id, _is_source(project))
    of_a_file = exists().where(Import.id == entry.import_id, Import.role.in_(SHARED_ROLES))
    of_all = entry.operation.in_(_SHARED_OPERATIONS) & entry.detail["project_id"].as_integer().is_(None)
    return (of_all & of_a_source) | (entry.concept_id.is_(None) & of_a_file)


def _is_one_projects(edit: Edit) -> bool:
    """It hangs on a source concept, but is about a translation."""
    return edit.operation.concerns_a_pair or bool(edit.detail and edit.detail["project_id"])


def _is_source(project: Project) -> ColumnElement[bool]:
    return Concept.lexicon_id + 0 == project.source_lexicon_id
