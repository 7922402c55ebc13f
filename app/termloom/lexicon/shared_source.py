"""An edit of the source lexicon is made once, and enters the log of every project that shares it."""

from collections.abc import Sequence

from sqlalchemy import ColumnElement, exists, or_, select
from sqlalchemy.orm import Session

from termloom.accounts import permissions
from termloom.accounts.permissions import Action
from termloom.decisions import applying, history, log
from termloom.errors import Forbidden
from termloom.formats import language_name
from termloom.lexicon import proposed_edits
from termloom.projects import termbase
from termloom.store import Change, Concept, Edit, Import, Operation, Project, User
from termloom.store.batches import in_batches
from termloom.store.tables.work import SOURCE_ROLES
from termloom.store.visibility import WITH_PENDING

_SHARED_OPERATIONS = [operation for operation in Operation if not operation.concerns_a_pair]
_CHANGE_A_PAIR = Operation.CORRECTED, Operation.RETIRED, Operation.RESTORED


def spread(session: Session, project: Project, changes: Sequence[Change]) -> None:
    """Log the edits of source concepts among these in each sibling, and bring the sibling up to date.

    Call it once the edits are carried out, with the lock held. It refuses the edits of a person who lacks
    the right in a sibling, so the caller must not have committed.
    """
    siblings = termbase.siblings(session, project)
    if not (siblings and (shared := among(session, project, changes))):
        return
    users = [session.get_one(User, id) for id in {edit.user_id for edit in shared} if id]
    for user in users:
        permissions.require_on_source(session, user, Action.EDIT_TERMS, project)
    for sibling in siblings:
        if not all(permissions.may(user, Action.REVIEW, sibling) for user in users):
            _require_unsettled(session, sibling, shared)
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
    of_a_file = exists().where(Import.id == entry.import_id, Import.role.in_(SOURCE_ROLES))
    of_all = entry.operation.in_(_SHARED_OPERATIONS) & entry.detail["project_id"].as_integer().is_(None)
    return or_(of_all & of_a_source, entry.concept_id.is_(None) & of_a_file)


def _require_unsettled(session: Session, sibling: Project, shared: Sequence[Edit]) -> None:
    """An annotator may not change from here what they could only propose in the sibling."""
    for ids in in_batches({edit.concept_id or 0 for edit in shared if edit.operation in _CHANGE_A_PAIR}):
        for told in history.of_many(session, sibling.id, ids).values():
            if proposed_edits.guards_source(sibling, told.outcome()):
                raise Forbidden(
                    f"A reviewer has a say in this term's {language_name(sibling.target_language)} "
                    "translation, so only a reviewer there may change the term."
                )


def _is_one_projects(edit: Edit) -> bool:
    """It hangs on a source concept, but is about a translation."""
    return edit.operation.concerns_a_pair or bool(edit.detail and edit.detail["project_id"])


def _is_source(project: Project) -> ColumnElement[bool]:
    return Concept.lexicon_id + 0 == project.source_lexicon_id
