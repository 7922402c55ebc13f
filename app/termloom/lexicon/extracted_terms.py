"""The list that an extraction has made: a manager reads it, mends it, and adds the best of its terms."""

import io
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from sqlalchemy import select
from sqlalchemy.orm import Session

from termloom import projects
from termloom.errors import Conflict, InvalidInput
from termloom.formats import clean_term, write_tsv
from termloom.imports import uploads
from termloom.imports.choices import ImportChoices
from termloom.lexicon import extraction, lookup
from termloom.store import (
    ExtractionKind,
    ExtractionMark,
    FileRole,
    Import,
    Project,
    Side,
    State,
    Status,
    Term,
)
from termloom.store.batches import in_batches
from termloom.store.paging import Page, Window
from termloom_models.text import fold


class ListedTerm(NamedTuple):
    """Attributes:
    extracted: The term as it was found. `term` and `translation` are as a manager has mended them.
    snippets: A use of the term, and for a pair its translation, each as [before, term, after].
    is_open: The lexicon has the pair's term, and it still waits for a translation.
    """

    rank: int
    term: str
    frequency: int
    score: float
    in_lexicon: bool
    left_out: bool
    translation: str | None
    extracted: str
    snippets: Sequence[Sequence[str]]
    is_open: bool = False

    @property
    def is_settled(self) -> bool:
        return self.in_lexicon and not self.is_open


class Mend(NamedTuple):
    term: str | None = None
    translation: str | None = None


@dataclass(frozen=True)
class Marks:
    """What a manager says about some of a list's terms, each named as it was extracted."""

    left_out: Sequence[str] = ()
    brought_back: Sequence[str] = ()
    mended: Mapping[str, Mend] = field(default_factory=dict)


def page(session: Session, project: Project, kind: ExtractionKind, window: Window) -> Page[ListedTerm]:
    found, marks = _found(session, project, kind), _marks(session, project, kind)
    items = []
    for each in found[window.offset : window.offset + window.limit]:
        mark = marks.get(each.extracted.casefold()) or ExtractionMark(left_out=False)
        term, translation = mark.term or each.term, mark.translation or each.translation
        items.append(each._replace(term=term, translation=translation, left_out=mark.left_out))
    stored = lookup.columns_in_use(project, kind.side, Term.text)
    known = {
        text.casefold()
        for batch in in_batches([fold(each.term) for each in items])
        for text in session.scalars(stored.where(Term.folded.in_(batch)))
    }
    waiting = _open_terms(session, project, items) if kind is ExtractionKind.MEMORY else {}
    items = [
        each._replace(term=waiting.get(key, each.term), in_lexicon=key in known, is_open=key in waiting)
        for each in items
        for key in [each.term.casefold()]
    ]
    return Page(items, len(found), window.offset, window.limit)


def add(
    session: Session,
    project: Project,
    kind: ExtractionKind,
    top: int,
    marks: Marks | None = None,
    approve: bool = False,
) -> Import:
    """Remember the marks, and queue the import of what is new among the first `top` terms, and not left out.

    Pairs join the dictionary only with `approve`, also those whose terms are in the queue already. Otherwise
    their terms wait for annotators, who are offered the memory's translations, and any mended one as a draft.
    """
    if approve and kind is not ExtractionKind.MEMORY:
        raise InvalidInput("Only the pairs of a memory can be approved.")
    remember(session, project, kind, marks or Marks())
    mended = {listed for listed, mark in _marks(session, project, kind).items() if mark.translation}
    best = [
        each if approve or each.extracted.casefold() in mended else each._replace(translation=None)
        for each in page(session, project, kind, Window(0, top)).items
        if not (each.is_settled or each.left_out)
    ]
    new = [each for each in best if each.translation or not each.in_lexicon]
    if not new:
        raise InvalidInput(
            f"Each of the first {top:,} terms is {'answered' if approve else 'in the lexicon'} or left out. "
            "Choose a later cut-off."
        )
    choices = ImportChoices(encoding="utf-8", delimiter="tab", header=True, semicolons="text")
    if any(each.translation for each in new):
        role, choices = FileRole.SEED, choices.model_copy(update={"drafts": not approve})
        rows = [[each.term, each.translation or ""] for each in new]
        lines = write_tsv(["source", "target"], rows)
    else:
        role, lines = FileRole(kind.side), write_tsv(["term"], [[each.term] for each in new])
    content = io.BytesIO("".join(lines).encode())
    upload = uploads.receive(
        session, project, role, f"terms extracted from the {kind.text}", content, choices
    )
    upload.extracted = True
    uploads.start(session, project, upload)
    return upload


def remember(session: Session, project: Project, kind: ExtractionKind, said: Marks) -> None:
    projects.lock_for_change(session, project)
    listed = {each.extracted.casefold() for each in _found(session, project, kind)}
    mended = {name: Mend(*map(_checked, mend)) for name, mend in said.mended.items()}
    for name, mend in mended.items():
        if name.casefold() not in listed:
            raise InvalidInput(f"“{name}” cannot be mended, because it is not in the list.")
        if mend.translation and kind is not ExtractionKind.MEMORY:
            raise InvalidInput("The terms of a corpus have no translation to mend.")
    marks = _marks(session, project, kind)

    def mark_of(name: str) -> ExtractionMark:
        key = name.casefold()
        if key not in marks:
            marks[key] = ExtractionMark(project_id=project.id, kind=kind, listed=key)
            session.add(marks[key])
        return marks[key]

    for name, is_out in (
        dict.fromkeys(said.brought_back, False) | dict.fromkeys(said.left_out, True)
    ).items():
        if name.casefold() in listed:
            mark_of(name).left_out = is_out
    for name, mend in mended.items():
        mark = mark_of(name)
        mark.term, mark.translation = mend.term or mark.term, mend.translation or mark.translation
    session.commit()


def _found(session: Session, project: Project, kind: ExtractionKind) -> list[ListedTerm]:
    stored = extraction.current(session, project, kind)
    if stored is None:
        raise Conflict(
            f"The terms of the present {kind.text} have not been extracted yet. "
            "A list from before its files changed is out of date."
        )
    return [_listed(rank, *row) for rank, row in enumerate(stored.terms, 1)]


def _open_terms(session: Session, project: Project, listed: Sequence[ListedTerm]) -> dict[str, str]:
    """As the lexicon spells them, by their case-folded form. Of namesakes, nobody knows which is meant."""
    labels = (
        lookup.columns_in_use(project, Side.SOURCE, Term.text, Status.state)
        .join(Status, (Status.concept_id == Term.concept_id) & (Status.project_id == project.id))
        .where(Term.preferred)
    )
    found = defaultdict(list)
    for batch in in_batches(list({fold(each.term) for each in listed})):
        for text, state in session.execute(labels.where(Term.folded.in_(batch))):
            found[text.casefold()].append((text, state))
    return {
        key: text for key, [(text, state), *others] in found.items() if state is State.OPEN and not others
    }


def _listed(
    rank: int,
    term: str,
    frequency: int,
    score: float,
    snippets: Sequence[Sequence[str]] = (),
    translation: str | None = None,
) -> ListedTerm:
    return ListedTerm(rank, term, frequency, score, False, False, translation, term, snippets)


def _marks(session: Session, project: Project, kind: ExtractionKind) -> dict[str, ExtractionMark]:
    stored = session.scalars(select(ExtractionMark).filter_by(project_id=project.id, kind=kind))
    return {mark.listed: mark for mark in stored}


def _checked(text: str | None) -> str | None:
    if text is None:
        return None
    if not (cleaned := clean_term(text)):
        raise InvalidInput("A mended term cannot be empty. To drop a term, leave it out.")
    return cleaned
