"""What an import would do with a parsed file. The preview shows it, and the importer carries it out."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import filterfalse

from sqlalchemy.orm import Session

from termloom.errors import Conflict
from termloom.formats import Entry, Reading
from termloom.formats.odd_rows import odd_rows
from termloom.formats.records import OddRows
from termloom.imports import entries, numbering, releases
from termloom.imports.choices import ImportChoices
from termloom.imports.releases import ReleaseComparison
from termloom.imports.report import Release
from termloom.store import Edit, FileRole, Project

_NO_RELEASE = "It is not taken as a new release: none of its preferred terms is that of a stored concept."


@dataclass(frozen=True)
class ImportPlan:
    """For a lexicon or a seed list."""

    session: Session
    project: Project
    role: FileRole
    reading: Reading
    chosen: ImportChoices

    def entries(self) -> Iterator[Entry]:
        parsed = self.reading.entries()
        if self.chosen.drafts:
            parsed = (entries.as_drafts(entry, self.project.target_language) for entry in parsed)
        if self._ignores_ids:
            parsed = entries.without_ids(parsed, self._parent_terms)
        return entries.prepared(self.session, self.project, parsed)

    @cached_property
    def comparison(self) -> ReleaseComparison | None:
        """None if the file and the lexicon have no concept in common."""
        by_id = self._has_ids and not self._ignores_ids
        return releases.compare(self.session, self.project, self.role, self.entries(), by_id)

    @cached_property
    def is_release(self) -> bool:
        if self.chosen.release is None and (self.role is FileRole.SEED or not self._has_ids):
            return False
        if self.chosen.release is False or not (self.comparison and self.comparison.has_labels):
            return False
        return self.chosen.release or self.comparison.is_likely

    @property
    def retires(self) -> bool:
        """Only a person's choice retires concepts, and never a guess."""
        # A seed list is called a release in order to correct pairs, and seldom has every source term.
        is_whole = self.chosen.release and self.role is not FileRole.SEED
        asked = is_whole if self.chosen.retire is None else self.chosen.retire
        return self.is_release and bool(asked)

    @property
    def release(self) -> Release | None:
        """What it would change as a new release, whether or not it is taken as one."""
        comparison = self.comparison
        return comparison.summary(self.retires) if comparison and comparison.has_labels else None

    def edits(self) -> list[Edit]:
        """The changes to what is stored, other than those that adding brings."""
        if self.is_release and (comparison := self.comparison):
            self._require_count_as_seen(comparison)
            retirements = comparison.retirements if self.retires else []
            return [*comparison.changes, *comparison.corrections.edits, *retirements]
        # A translation that the file forbids must go, whatever else the file is.
        has_bans = any(group.kind == "forbidden" for group in self.reading.layout.odd_rows)
        if has_bans and self.role is FileRole.SEED and self.chosen.release is None and self.comparison:
            return self.comparison.corrections.bans
        return []

    def merged_rows(self, is_skipped: Callable[[Entry], bool]) -> OddRows | None:
        """Those that became one concept with an earlier row, though they have another term."""
        may_have_some = any(group.kind == "merged" for group in self.reading.layout.odd_rows)
        odd = odd_rows(filterfalse(is_skipped, self.entries())) if may_have_some else []
        return next((group for group in odd if group.kind == "merged"), None)

    def warnings(self) -> Iterator[str]:
        layout = self.reading.layout
        is_named = layout.header and "id" in layout.roles
        ids = f"the column “{layout.column_names[layout.roles.index('id')]}”" if is_named else "the file"
        if self._ignores_ids:
            yield (
                f"The numbers in {ids} are not the ids of the stored concepts. They are left out, "
                "and the terms are matched by their spelling."
            )
        elif self._id_evidence.elsewhere > self._id_evidence.agreeing:
            yield (
                f"Some of its terms are stored under other ids than those in {ids}, and so become "
                "concepts of their own. To match them by spelling, give the ids the role “ignore”."
            )
        if self.chosen.release and not self.is_release:
            yield _NO_RELEASE
        is_undecided = self.role is FileRole.SEED and self.chosen.release is None
        if is_undecided and self.comparison and (replaced := self.comparison.corrections.replacements):
            yield (
                f"It has other translations than the stored ones, such as “{replaced[0].after}” in place of "
                f"“{replaced[0].before}”. They are added as synonyms, unless you import it as a new release."
            )

    @cached_property
    def _parent_terms(self) -> dict[str, str]:
        """The preferred terms of the entries that others name as a parent, by id."""
        wanted = {name for entry in self.reading.entries() for name in entry.parents}
        language, found = self.project.language(self.role.side_of_ids), dict[str, str]()
        for entry in self.reading.entries() if wanted else ():
            if entry.id in wanted and (terms := entry.terms_in(language)):
                found.setdefault(entry.id, terms[0].text)
        return found

    @cached_property
    def _has_ids(self) -> bool:
        return any(entry.id for entry in self.reading.entries())

    @cached_property
    def _id_evidence(self) -> numbering.IdEvidence:
        return numbering.evidence(self.session, self.project, self.role.side_of_ids, self.reading.entries())

    @property
    def _ignores_ids(self) -> bool:
        """To call a file a release is to vouch for its ids, unless its terms are found under others."""
        evidence = self._id_evidence
        return evidence.ids_are_its_own and not (
            self.chosen.release and evidence.clashing > evidence.elsewhere
        )

    def _require_count_as_seen(self, comparison: ReleaseComparison) -> None:
        if self.chosen.retire and len(comparison.retirements) > self.chosen.retire:
            raise Conflict(
                f"It would retire {len(comparison.retirements):,} concepts, and only {self.chosen.retire:,} "
                "were agreed to. Upload it again, and check the count."
            )
