"""Start an import in a termbase: who may, and what becomes of the file's other languages."""

from sqlalchemy.orm import Session

from termloom.accounts import permissions
from termloom.accounts.permissions import Action
from termloom.errors import InvalidInput
from termloom.formats import Layout, language_tag
from termloom.formats.languages import is_among
from termloom.formats.table.columns import AUTOMATIC
from termloom.imports import staging, uploads
from termloom.imports.choices import ImportChoices
from termloom.projects import languages, termbase
from termloom.store import FileRole, Import, Project, User, files

MAX_OTHER_LANGUAGES = 50


def start(
    session: Session, project: Project, user: User | None, upload: Import, choices: ImportChoices
) -> list[Import]:
    """Returns the upload, and then its copies for the other languages. The command line has no `user`."""
    if upload.job:
        return [upload]
    if user:
        require_right(session, project, user, upload.role, choices)
    copies = _for_other_languages(session, project, user, upload, choices) if choices.all_languages else []
    uploads.start(session, project, upload, choices)
    for sibling, copy in copies:
        uploads.start(session, sibling, copy)
    return [upload, *(copy for _, copy in copies)]


def require_right(
    session: Session, project: Project, user: User, role: FileRole, choices: ImportChoices
) -> None:
    """To import a file or take it back. Any manager's seed list may add source terms, but not change them."""
    if role is FileRole.SOURCE or (role is FileRole.SEED and choices.release):
        permissions.require_on_source(session, user, Action.MANAGE, project)


def other_languages(project: Project, role: FileRole, layout: Layout, choices: ImportChoices) -> list[str]:
    """Those of a seed list that the import would not read."""
    read = (*project.languages, *choices.languages)
    found = dict.fromkeys(map(language_tag, layout.languages)) if role is FileRole.SEED else ()
    return [tag for tag in found if not is_among(tag, read)]


def _for_other_languages(
    session: Session, project: Project, user: User | None, upload: Import, choices: ImportChoices
) -> list[tuple[Project, Import]]:
    """All that can be refused is refused before a language is added."""
    if upload.role is not FileRole.SEED:
        raise InvalidInput("Only a seed list can be imported in all its languages.")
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
    for owner in owners.values() if user else ():
        assert user
        permissions.require(user, Action.MANAGE if owner else Action.ADMINISTER, owner)
    assert upload.file_id is not None
    copies = []
    with files.on_disk(session, upload.file_id) as path:
        for tag, owner in owners.items():
            sibling = owner or languages.add(session, project, tag)
            with path.open("rb") as stream:
                its_choices = _choices_for(project, tag, choices)
                copy = uploads.receive(session, sibling, upload.role, upload.file_name, stream, its_choices)
            copies.append((sibling, copy))
    return copies


def _owner(tag: str, in_file: list[str], siblings: list[Project]) -> Project | None:
    """The file's es-ES goes to the project for es, unless the file has another Spanish too."""
    is_alone = sum(is_among(other, (tag,)) for other in in_file) == 1
    alike = [each for each in siblings if is_alone and each.target_language == tag.partition("-")[0]]
    return next((each for each in siblings if each.target_language == tag), next(iter(alike), None))


def _choices_for(project: Project, tag: str, choices: ImportChoices) -> ImportChoices:
    """What was said of the file holds for each language, and what was said of its target columns does not."""
    source = (choices.languages or project.languages)[0]
    roles = choices.roles and [
        role if role in ("id", "parent", "field") or role.endswith(f":{source}") else AUTOMATIC
        for role in choices.roles
    ]
    own = {"languages": (source, tag), "roles": roles, "columns": None, "all_languages": False}
    return ImportChoices(**choices.model_dump() | own)
