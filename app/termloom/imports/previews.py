"""Show how a file would be read, and what its import would change."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from sqlalchemy.orm import Session

from termloom.errors import Conflict
from termloom.formats import ChoiceNeeded, Layout, Question, Reading
from termloom.formats.memories import looks_like_memory
from termloom.formats.questions import question_in
from termloom.formats.text import excerpt
from termloom.imports import multilingual, staging
from termloom.imports.choices import ImportChoices
from termloom.imports.planning import ImportPlan
from termloom.imports.report import Release
from termloom.store import FileRole, Import, Project
from termloom_models.shifted_rows import find_shift


@dataclass(frozen=True)
class Preview:
    layout: Layout
    # How it differs from the stored lexicon, if they share concepts; and whether it is taken as a release.
    release: Release | None = None
    is_release: bool = False
    # Why it could not be imported as it is.
    problem: str | None = None
    # Set if a choice would settle the problem.
    question: Question | None = None
    # Those of a seed list that `all_languages` would import too.
    other_languages: Sequence[str] = ()


def of_upload(session: Session, project: Project, upload: Import, chosen: ImportChoices) -> Preview:
    if upload.file_id is None or upload.job:
        raise Conflict("This file has already been imported.")
    if upload.role.is_corpus:
        raise Conflict("A corpus has no columns to preview.")
    return of_reading(
        session, project, upload.role, staging.reading_of(session, project, upload, chosen), chosen
    )


def of_reading(
    session: Session, project: Project, role: FileRole, reading: Reading, chosen: ImportChoices
) -> Preview:
    layout = reading.layout
    if reading.problem:
        return Preview(layout, problem=str(reading.problem), question=question_in(reading.problem))
    if not role.holds_terms:
        return Preview(layout)
    plan = ImportPlan(session, project, role, reading, chosen)
    warnings = [*(_shifted_rows(project, reading) if role is FileRole.SEED else ()), *plan.warnings()]
    if looks_like_memory(reading):
        warnings.insert(0, "It seems to hold sentences, not terms. If so, import it as a translation memory.")
    others = multilingual.other_languages(project, role, layout, chosen)
    left_out = multilingual.left_out(layout, others if chosen.all_languages else ())
    return Preview(
        replace(layout, warnings=warnings + layout.warnings, left_out=left_out),
        plan.release,
        plan.is_release,
        other_languages=others,
    )


def require_readable(session: Session, project: Project, upload: Import, chosen: ImportChoices) -> None:
    """Refuse to start an upload while a question about it is open. Other faults are for its job to report."""
    if upload.job is None and not upload.role.is_corpus:
        problem = staging.reading_of(session, project, upload, chosen).problem
        if isinstance(problem, ChoiceNeeded):
            raise problem


def require_answered(preview: Preview) -> None:
    if preview.question:
        raise ChoiceNeeded(preview.question.text, *preview.question.answers)


def _shifted_rows(project: Project, reading: Reading) -> Iterator[str]:
    rows = [
        (entry.location, sources[0].text, targets[0].text)
        for entry in reading.entries()
        if (sources := entry.terms_in(project.source_language))
        and (targets := entry.terms_in(project.target_language))
    ]
    if shift := find_shift([(source, target) for _, source, target in rows]):
        first, last = rows[shift.first][0], rows[shift.last][0]
        middle, source, target = rows[(shift.first + shift.last) // 2]
        yield (
            f"The translations seem to have slipped by a row, from about {first} to {last}: each fits the "
            f"term {'above' if shift.offset > 0 else 'below'} it better. For instance, {middle} pairs "
            f"{excerpt(source)} with {excerpt(target)}. Look for a cell that was deleted or inserted."
        )
