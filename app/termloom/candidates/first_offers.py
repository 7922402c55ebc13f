"""The one text to propose for each of many open terms, from what is stored. No model is loaded."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from sqlalchemy import select
from sqlalchemy.orm import Session

from termloom.candidates import drafts
from termloom.candidates.ranking import Ranking
from termloom.details import bans
from termloom.lexicon import dictionary, lookup
from termloom.store import Project, Shortlist, Status, Term
from termloom.store.batches import in_batches

# So many of a list are looked at. It is rare that all of them have been rejected or retired.
_LINES = 3


def of(session: Session, project: Project, concept_ids: Sequence[int]) -> Iterator[tuple[int, str]]:
    """A file's draft, or else the model's best candidate, unless it is rejected, forbidden or retired."""
    for batch in in_batches(concept_ids):
        from_files, ranked = drafts.of(session, project, batch), _ranked(session, project, batch)
        banned = bans.of_many(session, project, batch)
        decided = {(pair.concept_id, pair.term.text) for pair in dictionary.pairs_of(session, project, batch)}
        for id in batch:
            fresh = (text for text in from_files[id] + ranked[id] if (id, text) not in decided)
            if text := next((text for text in fresh if not banned[id].rules_out(text)), None):
                yield id, text


def _ranked(session: Session, project: Project, concept_ids: Sequence[int]) -> dict[int, list[str]]:
    lists = (
        select(Shortlist.concept_id, Shortlist.candidates, Shortlist.model_id)
        .join(Status, (Status.model_id == Shortlist.model_id) & (Status.concept_id == Shortlist.concept_id))
        .join(Term, (Term.concept_id == Shortlist.concept_id) & (Term.text == Shortlist.source_text))
        .where(Status.project_id + 0 == project.id, Status.concept_id.in_(concept_ids), Term.preferred)
    )
    stored = {id: Ranking.stored(lines[:_LINES], model).lines for id, lines, model in session.execute(lists)}
    distinct = {(line.text, line.producer): line for lines in stored.values() for line in lines}
    today = drafts.as_of_today(session, project, list(distinct.values()))
    term_ids = [line.term_id for line in today if line.term_id]
    texts = {
        term.id: term.text for some in in_batches(term_ids) for term in lookup.terms_in_use(session, some)
    }
    offered = {line.text: texts.get(line.term_id or 0) or (line.producer and line.text) for line in today}
    found = {id: [text for line in lines if (text := offered.get(line.text))] for id, lines in stored.items()}
    return defaultdict(list, found)
