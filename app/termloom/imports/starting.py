"""Start an import in a termbase: who may, and what becomes of the file's other languages."""

from collections.abc import Sequence

from sqlalchemy import exists, or_, select
from sqlalchemy.orm import Session

from termloom import projects
from termloom.accounts import permissions
from termloom.accounts.permissions import Action
from termloom.errors import Forbidden, InvalidInput
from termloom.formats import Layout, language_tag
from termloom.formats.languages import is_among
from termloom.formats.table.columns import AUTOMATIC
from termloom.imports import staging, uploads
from termloom.imports.choices import ImportChoices, ImportOrder
from termloom.lexicon import shared_source
from termloom.projects import languages, termbase
from termloom.store import Edit, FileRole, Import, Operation, Project, StoredDetail, Term, User, files
from termloom.store.tables.work import SOURCE_ROLES

MAX_OTHER_LANGUAGES = 50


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
    owners = _owners(session, project, user, upload, choices) if choices.all_languages else {}
    copies = _copies(session, project, upload, order, owners) if owners else []
    others = {"read_elsewhere": tuple(owners), "copy_ids": tuple(copy.id for _, copy in copies)}
    uploads.start(session, project, upload, order.model_copy(update=others))
    for sibling, copy in copies:
        uploads.start(session, sibling, copy)
    return [upload, *(copy for _, copy in copies)]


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


def copies_of(session: Session, user: User, upload: Import) -> list[tuple[Project, Import]]:
    """Its imports into the other languages that this person manages."""
    found = select(Project, Import).join(Import, Import.project_id == Project.id).order_by(Import.id)
    found = found.where(Import.id.in_(ImportOrder(**upload.options).copy_ids), Import.job_id.is_not(None))
    return [(its, copy) for its, copy in session.execute(found) if permissions.may(user, Action.MANAGE, its)]


def other_languages(project: Project, role: FileRole, layout: Layout, choices: ImportChoices) -> list[str]:
    """Those in which a seed list has pairs that the import would not read."""
    read, unread = (*project.languages, *choices.languages), set(layout.left_out_languages.values())
    found = dict.fromkeys(map(language_tag, layout.languages)) if role is FileRole.SEED else ()
    return [tag for tag in found if tag in unread and not is_among(tag, read)]


def left_out(layout: Layout, read_elsewhere: Sequence[str]) -> list[str]:
    """Without what the projects of these other languages take from the same file."""
    taken = {
        sentence
        for sentence, tag in layout.left_out_languages.items()
        if read_elsewhere and (not tag or is_among(tag, tuple(read_elsewhere)))
    }
    return [sentence for sentence in layout.left_out if sentence not in taken]


def _owners(
    session: Session, project: Project, user: User | None, upload: Import, choices: ImportChoices
) -> dict[str, Project | None]:
    """By the file's other languages. All that can be refused is refused here, before any is added."""
    if upload.role is not FileRole.SEED:
        raise InvalidInput("Only a seed list can be imported in all its languages.")
    projects.require_active(project)
    reading = staging.reading_of(session, project, upload, choices)
    if reading.problem:
        raise reading.problem
    tags = other_languages(project, upload.role, reading.layout, choices)
    if len(tags) > MAX_OTHER_LANGUAGES:
        raise InvalidInput(
            f"The file has {len(tags):,} other languages, and at most {MAX_OTHER_LANGUAGES} are added at "
            "once. Add the languages that you need, and import the file into each."
        )
    siblings = termbase.siblings(session, project)
    owners = {tag: _owner(tag, tags, siblings) for tag in tags}
    # One answer, whether or not a language has a project, since an outsider is not told that.
    if user and not all(permissions.may(user, Action.MANAGE, owner) for owner in owners.values()):
        raise Forbidden(
            "To import the other languages too, you must manage a project for each of them. "
            "Import this language alone, or ask a site admin."
        )
    for owner in filter(None, owners.values()):
        projects.require_active(owner)
    return owners


def _copies(
    session: Session, project: Project, upload: Import, order: ImportOrder, owners: dict[str, Project | None]
) -> list[tuple[Project, Import]]:
    assert upload.file_id is not None
    copies = []
    with files.on_disk(session, upload.file_id) as path:
        for tag, owner in owners.items():
            sibling = owner or languages.add(session, project, tag)
            with path.open("rb") as stream:
                its_order = _order_for(project, tag, order, list(owners))
                copy = uploads.receive(session, sibling, upload.role, upload.file_name, stream, its_order)
            copies.append((sibling, copy))
    return copies


def _owner(tag: str, in_file: list[str], siblings: list[Project]) -> Project | None:
    """The file's es-ES goes to the project for es, unless the file has another Spanish too."""
    is_alone = sum(is_among(other, (tag,)) for other in in_file) == 1
    alike = [each for each in siblings if is_alone and each.target_language == tag.partition("-")[0]]
    return next((each for each in siblings if each.target_language == tag), next(iter(alike), None))


def _order_for(project: Project, tag: str, order: ImportOrder, other_tags: list[str]) -> ImportOrder:
    """What was said of the file holds for each language, and what was said of its target columns does not."""
    source, first_target = order.languages or project.languages
    roles = order.roles and [
        role if role in ("id", "parent", "field") or role.endswith(f":{source}") else AUTOMATIC
        for role in order.roles
    ]
    own = {"languages": (source, tag), "roles": roles, "columns": None, "all_languages": False}
    return ImportOrder(**order.model_dump() | own | {"read_elsewhere": (first_target, *other_tags)})
