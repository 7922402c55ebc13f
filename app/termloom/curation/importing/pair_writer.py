"""Merge a seed list's entries into both lexicons and the dictionary."""

from collections.abc import Sequence
from dataclasses import replace

from sqlalchemy import exists, insert, select, update
from sqlalchemy.orm import Session

from termloom.curation import decisions, settling
from termloom.curation.importing.lexicon_writer import Known, LexiconWriter, Skipped
from termloom.curation.importing.report import Report
from termloom.formats import Entry
from termloom.store import Concept, Decision, Import, Pair, Project, Side, State, Term
from termloom.store.visibility import WITH_PENDING

Proposal = tuple[Entry, Known, Known, str]


class PairWriter:
    def __init__(self, session: Session, project: Project, upload: Import, report: Report) -> None:
        self.session, self.project, self.import_id, self.report = session, project, upload.id, report
        self.sources = LexiconWriter(session, project, Side.SOURCE, upload)
        self.targets = LexiconWriter(session, project, Side.TARGET, upload)
        self.after_decision_id = decisions.newest_id(session, project)

    def merge(self, entries: Sequence[Entry]) -> None:
        targets = [self._targets_of(entry) for entry in entries]
        self.sources.load(entries)
        self.targets.load([target for of_entry in targets for target in of_entry])
        proposals: list[Proposal] = []
        for entry, of_entry in zip(entries, targets, strict=True):
            try:
                source = self._place_source(entry)
            except Skipped as reason:
                self.report.skip(entry, str(reason))
                continue
            if not of_entry:
                self.report.skip(entry, "it has no translation, so it is a term to translate and no seed")
            proposals += [(entry, source, self.targets.place(t)[0], t.terms[0].text) for t in of_entry]
        self.sources.write()
        self.targets.write()
        self._write_pairs(proposals)

    def finish(self) -> None:
        """Runs in the last commit, once the import's rows are visible."""
        for writer in self.sources, self.targets:
            writer.finish()
            self.report.new_terms[writer.side] = writer.terms_added
        paired = Concept.id.in_(select(Pair.concept_id).filter_by(import_id=self.import_id))
        self.session.execute(
            update(Concept).where(paired).values(state=State.TRANSLATED),
            execution_options={"synchronize_session": False},
        )
        # Only where people have had a say does the outcome need working out.
        decided = exists().where(Decision.concept_id == Concept.id)
        for concept in self.session.scalars(select(Concept).where(paired, decided)).all():
            settling.settle(self.session, concept)

    def _place_source(self, entry: Entry) -> Known:
        if not entry.terms_in(self.sources.language):
            raise Skipped("it has no source term")
        return self.sources.place(entry)[0]

    def _targets_of(self, entry: Entry) -> list[Entry]:
        """Each translation as an entry of its own: the entry's id names the source concept."""
        return [replace(entry, id=None, terms=[term]) for term in entry.terms_in(self.targets.language)]

    def _write_pairs(self, proposals: Sequence[Proposal]) -> None:
        stored = self.session.execute(
            select(Pair.concept_id, Term.text, Pair.approved)
            .join(Term)
            .where(Pair.concept_id.in_({source.id for _, source, _, _ in proposals})),
            execution_options=WITH_PENDING,
        )
        approval = {(concept_id, text): approved for concept_id, text, approved in stored}
        translated = {concept_id for (concept_id, _), approved in approval.items() if approved}
        rows = []
        for entry, source, target, text in proposals:
            if source.retired or target.retired or text in target.retired_terms:
                self.report.skip(entry, f"“{source.label if source.retired else text}” is retired")
            elif (source.id, text) not in approval:
                rows.append(
                    {
                        "project_id": self.project.id,
                        "import_id": self.import_id,
                        "concept_id": source.id,
                        "term_id": target.terms[text],
                        "approved": True,
                        "preferred": source.id not in translated,
                        "after_decision_id": self.after_decision_id,
                    }
                )
                approval[source.id, text] = True
                translated.add(source.id)
            elif approval[source.id, text]:
                self.report.already_there += 1
            else:
                self.report.skip(entry, f"someone has turned down “{text}” for this term")
        if rows:
            self.session.connection().execute(insert(Pair), rows)
        self.report.added += len(rows)
