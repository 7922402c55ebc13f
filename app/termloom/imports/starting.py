"""Start an import, if this person may. A file that changes the source terms concerns every language."""

from sqlalchemy import exists, or_, select
from sqlalchemy.orm import Session

from termloom.accounts import permissions
from termloom.accounts.permissions import Action
from termloom.imports import multilingual, uploads
from termloom.imports.choices import ImportChoices, ImportOrder
from termloom.lexicon import shared_source
from termloom.store import Edit, FileRole, Import, Operation, Project, StoredDetail, Term, User
from termloom.store.tables.work import SOURCE_ROLES


def start(
    session: Session, project: Project, user: User | None, upload: Import, choices: ImportChoices
) -> list[Import]:
    """Returns the upload, and then its copies for the other languages. The command line has no `user`."""
    if upload.job:
        return [upload]
    order = ImportOrder(**choices.model_dump())
    if user and upload.role is FileRole.SEED and not choices.release:
        adds_only = not permissions.may_on_source(session, user, Action.MANAGE, project)
        order = order.model_copy(update={"adds_only": adds_only})
    elif user and upload.role in SOURCE_ROLES:
        permissions.require_on_source(session, user, Action.MANAGE, project)
    copies = multilingual.make_copies(session, project, user, upload, order) if choices.all_languages else {}
    others = {"read_elsewhere": tuple(copies), "copy_ids": tuple(copy.id for _, copy in copies.values())}
    uploads.start(session, project, upload, order.model_copy(update=others))
    for sibling, copy in copies.values():
        uploads.start(session, sibling, copy)
    return [upload, *(copy for _, copy in copies.values())]


def require_right_to_take_back(session: Session, project: Project, user: User, upload: Import) -> None:
    """A manager of one language takes back only what such a manager could have imported."""
    order = ImportOrder(**upload.options)
    if upload.role not in SOURCE_ROLES or order.adds_only or upload.extracted:
        return
    its_edits = Edit.import_id == upload.id, Edit.operation != Operation.DESCRIBED
    has_changed_source = or_(
        exists().where(Term.import_id == upload.id, Term.lexicon_id == project.source_lexicon_id),
        exists().where(StoredDetail.import_id == upload.id, StoredDetail.project_id.is_(None)),
        select(Edit.id).where(*its_edits, shared_source.is_shared(project)).exists(),
    )
    if upload.role is FileRole.SOURCE or order.release or session.scalar(select(has_changed_source)):
        permissions.require_on_source(session, user, Action.MANAGE, project)
