"""Store a file's fields, forbidden terms, marks and parents, and find those that a release has dropped."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence

from sqlalchemy import insert, select, update
from sqlalchemy.orm import Session

from termloom.details import changing, reading, values
from termloom.details.values import Detail
from termloom.formats import Entry
from termloom.imports.namesakes import Known
from termloom.imports.report import ImportReport
from termloom.store import About, DetailKind, Edit, Import, Operation, Project, StoredDetail
from termloom.store.visibility import WITH_PENDING


class DetailWriter:
    """For each batch: `note` its entries, write its concepts, and call `write`. At the end call `edits`."""

    def __init__(
        self,
        session: Session,
        project: Project,
        upload: Import,
        report: ImportReport,
        is_release: bool,
        adds_only: bool = False,
    ) -> None:
        self.session, self.project, self.import_id, self.report = session, project, upload.id, report
        self.is_release, self._adds_only = is_release, adds_only
        # The stored concepts that would get a shared detail, if the file could do more than add concepts.
        self.withheld: set[int] = set()
        self._noted: dict[Known, dict[Detail, None]] = defaultdict(dict)
        self._has_written = False
        self._removed_by_people = self._own_parents = 0
        self._described: set[int] = set()
        # By concept, for this batch: what was in force before the import, and whether a person said it.
        self._in_force: dict[int, dict[Detail, bool]] = defaultdict(dict)
        # For a release: what earlier files said and this one has not yet, and what it speaks of at all.
        self._unrepeated: dict[int, set[Detail]] = {}
        self._subjects: set[tuple[DetailKind, About, str]] = set()
        # Its terms, each with whether it is in use.
        self._terms: dict[tuple[int, About, str], bool] = {}

    def note(self, known: Known, entry: Entry) -> None:
        """What the entry says of the whole concept."""
        noted = self._noted[known]
        for name, text in entry.fields:
            noted[values.field(name, text)] = None
        for name in entry.parents:
            if name != (known.own_id or known.label):
                noted[values.parent(name)] = None
            else:
                self._own_parents += 1
        if entry.do_not_translate:
            noted[values.DO_NOT_TRANSLATE] = None

    def note_language(self, known: Known, entry: Entry, about: About, forbidden: Iterable[str]) -> None:
        language = self.project.target_language if about is About.TARGET else self.project.source_language
        noted = self._noted[known]
        for name, text in entry.language_fields.get(language, ()):
            noted[values.field(name, text, about)] = None
        for text in forbidden:
            noted[values.forbidden(text, about)] = None
        for term in entry.terms:
            if term.language != language:
                continue
            for name, text in term.fields:
                noted[values.field(name, text, about, term.text)] = None
            if self.is_release and not known.from_this_file:
                self._terms[known.id, about, term.text] = term.status != "deprecated" and not term.draft

    def write(self) -> None:
        noted, self._noted = self._noted, defaultdict(dict)
        needless = self._load(
            [k.id for k in noted if not k.from_this_file or (self._has_written and noted[k])]
        )
        rows = []
        for known, details in noted.items():
            if self.is_release:
                self._compare(known.id, details)
            for detail in details:
                if (known.id, detail) in needless:
                    self._removed_by_people += (
                        needless[known.id, detail] and detail not in self._in_force[known.id]
                    )
                    continue
                if self._adds_only and not known.from_this_file and detail.about is not About.TARGET:
                    self.withheld.update(() if detail in self._in_force[known.id] else [known.id])
                    continue
                rows.append(detail.columns(self.project.id) | {"concept_id": known.id})
                if detail not in self._in_force[known.id]:
                    self.report.details[detail.kind] += 1
                    self._described.update(() if known.from_this_file else [known.id])
        if rows:
            self._has_written = True
            self.session.connection().execute(insert(StoredDetail).values(import_id=self.import_id), rows)

    def has_described(self, known: Known) -> bool:
        return known.id in self._described

    def objection(self, known: Known, entry: Entry, translation: str) -> str | None:
        """Why the entry may not give the concept this translation. Ask after `write`."""
        for detail, by_a_person in self._in_force[known.id].items():
            # A release overrules an earlier file, but never a person.
            if self.is_release and not by_a_person:
                continue
            if detail == values.DO_NOT_TRANSLATE and not entry.do_not_translate:
                return f"“{known.label}” is marked “do not translate”"
            is_ban = detail[:2] == (DetailKind.FORBIDDEN, About.TARGET)
            # A file may forbid one use of capitals, and give another in its place.
            is_same = (
                detail.term.casefold() == translation.casefold()
                if by_a_person
                else detail.term == translation
            )
            if is_ban and is_same:
                return f"“{translation}” is forbidden for this term"
        return None

    def left_out(self) -> Iterator[str]:
        if self._removed_by_people:
            yield f"Fields, bans, marks and links that someone has removed here: {self._removed_by_people:,}."
        if self._own_parents:
            yield f"Links that make a concept its own parent: {self._own_parents:,}."

    def edits(self) -> list[Edit]:
        dropped = [changing.removal(self.project, id, detail) for id, detail in self._dropped()]
        self.report.details_removed = len(dropped)
        return [*(Edit(concept_id=id, operation=Operation.DESCRIBED) for id in self._described), *dropped]

    def _load(self, concept_ids: Sequence[int]) -> dict[tuple[int, Detail], bool]:
        """Returns what is not to be written: True if a person has removed it, False if it is written."""
        self._in_force = defaultdict(dict)
        if not concept_ids:
            return {}
        committed = select(Import.id).where(Import.revision.is_not(None) | (Import.id == self.import_id))
        stored = (
            select(StoredDetail.concept_id, StoredDetail.import_id, StoredDetail.removed)
            .add_columns(StoredDetail.removed_by, *reading.COLUMNS)
            .where(StoredDetail.concept_id.in_(concept_ids), reading.seen_from(self.project.id))
            .where(StoredDetail.import_id.is_(None) | StoredDetail.import_id.in_(committed))
        )
        needless = {}
        for concept_id, import_id, removed, removed_by, *columns in self.session.execute(
            stored, execution_options=WITH_PENDING
        ):
            detail, in_force = Detail(*columns), self._in_force[concept_id]
            if import_id == self.import_id or (removed and removed_by is None):
                needless[concept_id, detail] = removed
            elif not removed:
                in_force[detail] = in_force.get(detail, False) or import_id is None
        return needless

    def _compare(self, concept_id: int, details: Collection[Detail]) -> None:
        self._subjects.update(map(_subject, details))
        from_files = {detail for detail, by_a_person in self._in_force[concept_id].items() if not by_a_person}
        if from_files:
            self._unrepeated.setdefault(concept_id, from_files).difference_update(details)

    def _dropped(self) -> Iterator[tuple[int, Detail]]:
        """A release that lacks a field altogether says nothing of it, nor of a term that it does not list."""
        for concept_id, details in self._unrepeated.items():
            for detail in sorted(details):
                is_in_use = self._terms.get((concept_id, detail.about, detail.term))
                is_covered = _subject(detail) in self._subjects
                if detail.kind is DetailKind.FORBIDDEN:
                    is_dropped = is_in_use or (is_covered and is_in_use is None)
                else:
                    is_dropped = is_covered and (not detail.term or is_in_use is not None)
                if is_dropped:
                    yield concept_id, detail


def _subject(detail: Detail) -> tuple[DetailKind, About, str]:
    return detail.kind, detail.about, detail.name


def take_back(
    session: Session, upload: Import, concept_ids: Sequence[int], undos: Sequence[Edit]
) -> list[Edit]:
    """Bring back what the import removed. Returns log entries for the concepts that `undos` leave out.

    Those had the same details from another file, which may have been taken back since.
    """
    here = StoredDetail.concept_id.in_(concept_ids)
    removed = update(StoredDetail).where(here, StoredDetail.removed_by == upload.id)
    session.connection().execute(removed.values(removed=False, removed_by=None))
    its_own = select(StoredDetail.concept_id).where(here, StoredDetail.import_id + 0 == upload.id)
    ids = set(session.scalars(its_own, execution_options=WITH_PENDING)) - {each.concept_id for each in undos}
    return [
        Edit(concept_id=id, import_id=upload.id, operation=Operation.DESCRIBED, before=upload.file_name)
        for id in sorted(ids)
    ]
