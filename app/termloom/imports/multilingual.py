"""A seed list's other languages: each gets a copy of the file, to import into its own project."""

from collections.abc import Sequence

from sqlalchemy import select
from sqlalchemy.orm import Session

from termloom import projects
from termloom.accounts import permissions
from termloom.accounts.permissions import Action
from termloom.errors import Forbidden, InvalidInput
from termloom.formats import Layout, language_tag
from termloom.formats.languages import is_among
from termloom.formats.table.columns import AUTOMATIC
from termloom.formats.table.headings import Heading, parse_heading
from termloom.imports import staging, uploads
from termloom.imports.choices import ImportChoices, ImportOrder
from termloom.projects import languages, termbase
from termloom.store import FileRole, Import, Project, User, files

MAX_OTHER_LANGUAGES = 50


def copies_of(session: Session, user: User | None, upload: Import) -> list[tuple[Project, Import]]:
    """Its imports into the other languages that this person manages."""
    found = select(Project, Import).join(Import, Import.project_id == Project.id).order_by(Import.id)
    found = found.where(Import.id.in_(ImportOrder(**upload.options).copy_ids), Import.job_id.is_not(None))
    return [
        (its, copy)
        for its, copy in session.execute(found)
        if not user or permissions.may(user, Action.MANAGE, its)
    ]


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


def make_copies(
    session: Session, project: Project, user: User | None, upload: Import, order: ImportOrder
) -> dict[str, tuple[Project, Import]]:
    """By the file's other languages. A project is added where there is none."""
    if upload.role is not FileRole.SEED:
        raise InvalidInput("Only a seed list can be imported in all its languages.")
    projects.require_active(project)
    reading = staging.reading_of(session, project, upload, order)
    if reading.problem:
        raise reading.problem
    owners = _owners(session, project, user, other_languages(project, upload.role, reading.layout, order))
    assert upload.file_id is not None
    copies = {}
    with files.on_disk(session, upload.file_id) as path:
        for tag, owner in owners.items():
            sibling = owner or languages.add(session, project, tag)
            its_order = _order_for(project, tag, order, list(owners), reading.layout)
            with path.open("rb") as stream:
                copy = uploads.receive(session, sibling, upload.role, upload.file_name, stream, its_order)
            copies[tag] = sibling, copy
    return copies


def _owners(
    session: Session, project: Project, user: User | None, tags: list[str]
) -> dict[str, Project | None]:
    """All that can be refused is refused here, before any language is added."""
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


def _owner(tag: str, in_file: list[str], siblings: list[Project]) -> Project | None:
    """The file's es-ES goes to the project for es, unless the file has another Spanish too."""
    is_alone = sum(is_among(other, (tag,)) for other in in_file) == 1
    alike = [each for each in siblings if is_alone and each.target_language == tag.partition("-")[0]]
    return next((each for each in siblings if each.target_language == tag), next(iter(alike), None))


def _order_for(
    project: Project, tag: str, order: ImportOrder, other_tags: list[str], layout: Layout
) -> ImportOrder:
    """What was said of the file holds for each language, and what was said of its target columns does not."""
    source, first_target = order.languages or project.languages
    roles = order.roles and [
        role if _holds_for_all(role, parse_heading(name, (source, tag)), source) else AUTOMATIC
        for role, name in zip(order.roles, layout.column_names, strict=False)
    ]
    own = {"languages": (source, tag), "roles": roles, "columns": None, "all_languages": False}
    return ImportOrder(**order.model_dump() | own | {"read_elsewhere": (first_target, *other_tags)})


def _holds_for_all(role: str, heading: Heading | None, source: str) -> bool:
    """Whether the role that was chosen for a column is also its role in the other languages."""
    if role == "status":
        return heading is None or heading.language is None
    return role in ("id", "parent", "field", "ignore") or role.endswith(f":{source}")
