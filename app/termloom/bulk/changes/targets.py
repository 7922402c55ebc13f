"""The target terms that a batch of wishes names, looked up together."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from sqlalchemy import select
from sqlalchemy.orm import Session

from termloom.decisions import answers, log
from termloom.lexicon import lookup
from termloom.store import Concept, Decision, ImportedDraft, ImportedPair, Origin, Project, Term, Verdict
from termloom.store.batches import in_batches
from termloom_models.text import fold


class Targets:
    """It keeps track of the batch's own corrections, which the database does not have yet."""

    def __init__(self, session: Session, project: Project, texts: Collection[str], respelt: Collection[int]):
        self._session, self._project = session, project
        self._ids: dict[str, int] = {}
        self._retired: set[str] = set()
        self._needed: set[str] = set()
        self._users = users_of(session, respelt)
        is_retired = Term.retired | Concept.retired
        terms = select(Term.text, Term.id, is_retired).join(Term.concept)
        terms = terms.where(Term.lexicon_id == project.target_lexicon_id)
        terms = terms.order_by(is_retired, Term.preferred.desc(), Term.id)
        for batch in in_batches({fold(text) for text in texts}):
            for text, id, retired in session.execute(terms.where(Term.folded.in_(batch))):
                if self._ids.setdefault(text, id) == id and retired:
                    self._retired.add(text)

    def take(self, text: str, concept_id: int) -> int | None:
        """The id of the term that is to translate the concept. None if the term has yet to be made."""
        if text in self._retired:
            answers.require_in_use(self._session, self._project, self._session.get_one(Term, self._ids[text]))
        self._needed.add(text)
        if id := self._ids.get(text):
            self._users[id].add(concept_id)
        return id

    def respell(self, term_id: int, before: str, after: str, concept_id: int) -> bool:
        """False if that would change another concept's translation too, or give the lexicon a term twice."""
        if after in self._ids or after in self._needed or self._users[term_id] - {concept_id}:
            return False
        if self._ids.get(before) == term_id:
            del self._ids[before]
        self._ids[after] = term_id
        return True


def users_of(session: Session, term_ids: Collection[int]) -> dict[int, set[int]]:
    """By term: the source concepts for which a file or a standing answer gives it, blind ones too."""
    users = defaultdict(set)
    for batch in in_batches(term_ids):
        imported = select(ImportedPair.term_id, ImportedPair.concept_id).where(
            ImportedPair.term_id.in_(batch)
        )
        answered = select(Decision.term_id, Decision.concept_id).where(
            Decision.term_id.in_(batch), Decision.verdict != Verdict.REJECT, log.stands()
        )
        for term_id, concept_id in [*session.execute(imported), *session.execute(answered)]:
            users[term_id].add(concept_id or 0)
    return users


def make_missing(session: Session, project: Project, decisions: Sequence[Decision]) -> None:
    """Give a new term to each decision whose target has none, as `answers.new_target` does for one."""
    if not (lacking := [each for each in decisions if each.verdict.approves and not each.term_id]):
        return
    drafts = select(ImportedDraft.concept_id, ImportedDraft.text, ImportedDraft.definition).where(
        ImportedDraft.project_id + 0 == project.id,
        ImportedDraft.concept_id.in_({each.concept_id for each in lacking}),
    )
    definitions = {(id, text): definition for id, text, definition in session.execute(drafts)}
    terms: dict[str | None, Term] = {}
    for each in lacking:
        if (text := each.target_text or "") not in terms:
            definition = definitions.get((each.concept_id or 0, text))
            concept = Concept(lexicon_id=project.target_lexicon_id, definition=definition)
            terms[text] = lookup.new_term(concept, text, preferred=True, origin=Origin.TYPED)
    session.add_all(terms.values())
    session.flush()
    for each in lacking:
        each.term_id = terms[each.target_text].id
