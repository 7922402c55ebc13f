"""What an admin can say about an upload, and the file read accordingly."""

from dataclasses import replace
from pathlib import Path

from pydantic import Field

from termloom import formats
from termloom.errors import InvalidInput
from termloom.formats import Entry, Reading, ReadOptions
from termloom.formats.memories import read_memory
from termloom.formats.spool import Spool
from termloom.store import FileRole, Project


class ImportChoices(ReadOptions):
    """What is left out is worked out."""

    languages: tuple[str, ...] = Field(
        default=(), description="Which of the file's languages to take, if it tags them unlike the project."
    )
    drafts: bool = Field(default=False, description="A seed list's pairs are unconfirmed: offer them only.")
    all_languages: bool = Field(
        default=False,
        description="Import a seed list's other languages too, each into a project on the same source terms. "
        "A project is added where there is none.",
    )
    release: bool | None = Field(
        default=None,
        description="It is a new release: apply its changes, and retire the concepts that a lexicon lacks. "
        "By default nothing is retired, and a lexicon's changes are applied if it has half of the ids.",
    )
    retire: int | None = Field(
        default=None,
        ge=0,
        description="The most concepts that a release may retire, as a preview counted them. "
        "With 0 it retires none; if it lacks more, it fails.",
    )


class ImportOrder(ImportChoices):
    """What a started import stores: the choices, and what `starting` has added to them."""

    # Its sender may add source concepts, but not change those that other languages share.
    adds_only: bool = False
    # The file's languages that other projects import, and the ids of the imports that this one has led to.
    read_elsewhere: tuple[str, ...] = ()
    copy_ids: tuple[int, ...] = ()


def read(project: Project, role: FileRole, path: Path, name: str, choices: ImportChoices) -> Reading:
    options, wanted = read_options(project, role, choices), languages_of(project, role)
    reading = (read_memory if role is FileRole.MEMORY else formats.read)(path, options, name)
    if options.languages == wanted:
        return reading
    tags = dict(zip(options.languages, wanted, strict=True))
    return replace(reading, parsed=Spool(_retagged(entry, tags) for entry in reading.parsed))


def read_options(project: Project, role: FileRole, choices: ImportChoices) -> ReadOptions:
    wanted = languages_of(project, role)
    tagged = tuple(map(formats.language_tag, choices.languages)) or wanted
    if len(tagged) != len(wanted) or len(set(tagged)) != len(wanted):
        raise InvalidInput("Choose one language for a lexicon, and two different ones for a list of pairs.")
    if choices.drafts and role is not FileRole.SEED:
        raise InvalidInput("Only pairs can be drafts. Import the file as a seed list.")
    return choices.model_copy(update={"languages": tagged, "side": None if role.is_bilingual else role.value})


def languages_of(project: Project, role: FileRole) -> tuple[str, ...]:
    return project.languages if role.is_bilingual else (project.language(role.side),)


def _retagged(entry: Entry, tags: dict[str, str]) -> Entry:
    terms = [replace(term, language=tags[term.language]) for term in entry.terms]
    return replace(
        entry,
        terms=terms,
        definitions={tags[tag]: text for tag, text in entry.definitions.items()},
        language_fields={tags[tag]: fields for tag, fields in entry.language_fields.items()},
    )
