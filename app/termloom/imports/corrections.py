"""What a newer seed list says against the translations that earlier files gave."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from termloom.decisions import log
from termloom.formats import EntryTerm
from termloom.lexicon import dictionary
from termloom.store import Edit, Import, ImportedPair, Operation, Pair, Project, Term
from termloom.store.batches import in_batches


class _Approved(NamedTuple):
    term_id: int
    text: str
    # The first file that gave it, unless a later one has withdrawn it.
    import_id: int | None
    is_withdrawn: bool


@dataclass
class Corrections:
    """Show it each entry with `note`, and then call `compare`."""

    # By source concept: the translations that the file confirms, the one that it prefers, and its bans.
    _confirmed: dict[int, set[str]] = field(default_factory=lambda: defaultdict(set))
    _preferred: dict[int, str] = field(default_factory=dict)
    _banned: dict[int, set[str]] = field(default_factory=lambda: defaultdict(set))

    bans: list[Edit] = field(default_factory=list)
    replacements: list[Edit] = field(default_factory=list)
    # By source concept: the translation that is to come before those that stay.
    put_first: dict[int, str] = field(default_factory=dict)
    # The source concepts whose translations would differ in any way.
    changed: set[int] = field(default_factory=set)

    @property
    def edits(self) -> list[Edit]:
        return self.bans + self.replacements

    def note(self, concept_id: int, translations: Sequence[EntryTerm]) -> None:
        for term in translations:
            if term.status == "deprecated":
                self._banned[concept_id].add(term.text)
            elif not term.draft:
                self._confirmed[concept_id].add(term.text)
                if term.status == "preferred":
                    self._preferred.setdefault(concept_id, term.text)

    def compare(self, session: Session, project: Project) -> None:
        has_synonyms = any(len(texts) > 1 for texts in self._confirmed.values())
        for ids in in_batches(sorted(self._confirmed.keys() | self._banned.keys())):
            stored = _approved(session, project, ids)
            for concept_id in ids:
                self._compare_concept(concept_id, stored[concept_id], has_synonyms)

    def _compare_concept(self, concept_id: int, stored: list[_Approved], has_synonyms: bool) -> None:
        confirmed, preferred = self._confirmed.get(concept_id, set()), self._preferred.get(concept_id)
        # A file with one translation a concept says nothing of the synonyms that another file added.
        first_file = next((each.import_id for each in stored if each.import_id), None)
        staying = []
        for pair in stored:
            is_replaced = preferred and pair.import_id and (has_synonyms or pair.import_id == first_file)
            if pair.text in confirmed or pair.is_withdrawn:
                staying.append(pair)
            elif pair.text in self._banned.get(concept_id, ()):
                self.bans.append(_withdrawal(concept_id, pair, None))
            elif is_replaced:
                self.replacements.append(_withdrawal(concept_id, pair, preferred))
            else:
                staying.append(pair)
        if preferred and staying and staying[0].import_id and staying[0].text != preferred:
            self.put_first[concept_id] = preferred
        is_new = not confirmed <= {pair.text for pair in stored}
        if is_new or len(staying) < len(stored) or concept_id in self.put_first:
            self.changed.add(concept_id)


def withdrawn_at(
    session: Session, project: Project, concept_ids: Collection[int]
) -> dict[tuple[int, int], int]:
    """By concept and target term: the last revision at which a file withdrew that pair."""
    edits = select(Edit.concept_id, Edit.term_id, Edit.revision).where(
        Edit.project_id + 0 == project.id,
        Edit.concept_id.in_(concept_ids),
        Edit.operation == Operation.WITHDRAWN,
        log.stands(Edit),
    )
    return {(concept or 0, term or 0): at for concept, term, at in session.execute(edits.order_by(Edit.id))}


def _approved(session: Session, project: Project, concept_ids: list[int]) -> dict[int, list[_Approved]]:
    """The preferred one first."""
    withdrawn = withdrawn_at(session, project, concept_ids)
    files = {
        (concept_id, term_id): import_id
        for concept_id, term_id, import_id, since in _facts(session, project, concept_ids)
        if since > withdrawn.get((concept_id, term_id), -1)
    }
    pairs = select(Pair.concept_id, Pair.term_id, Term.text).join(Term).order_by(Pair.place)
    pairs = pairs.where(dictionary.OF_PROJECT, Pair.concept_id.in_(concept_ids), Pair.approved)
    found = defaultdict(list)
    for concept_id, term_id, text in session.execute(pairs, {"project": project.id}):
        import_id = files.get(key := (concept_id, term_id))
        found[concept_id].append(_Approved(term_id, text, import_id, not import_id and key in withdrawn))
    return found


def _facts(session: Session, project: Project, concept_ids: list[int]) -> Iterator[tuple[int, int, int, int]]:
    """Concept, term, import and the revision from which it counts; the newest first."""
    since = func.coalesce(ImportedPair.known_since, Import.revision, 0)
    facts = select(ImportedPair.concept_id, ImportedPair.term_id, Import.id, since)
    facts = facts.join(Import, Import.id == ImportedPair.import_id).order_by(ImportedPair.id.desc())
    facts = facts.where(ImportedPair.project_id + 0 == project.id, ImportedPair.concept_id.in_(concept_ids))
    return ((concept, term or 0, file, at) for concept, term, file, at in session.execute(facts))


def _withdrawal(concept_id: int, pair: _Approved, successor: str | None) -> Edit:
    return Edit(
        concept_id=concept_id,
        term_id=pair.term_id,
        operation=Operation.WITHDRAWN,
        before=pair.text,
        after=successor,
    )
