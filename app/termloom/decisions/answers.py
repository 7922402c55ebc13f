"""What a person says about one source concept, and the target term that they mean by it."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from sqlalchemy import bindparam, select
from sqlalchemy.orm import Session

from termloom.decisions.review_rules import Voice
from termloom.details import bans
from termloom.errors import Conflict, InvalidInput, NotFound
from termloom.formats import clean_term
from termloom.lexicon import lookup
from termloom.store import Concept, ImportedDraft, Origin, Pair, Project, Side, Term, Verdict, Wording

_PAIRED_TARGETS = (
    select(Term)
    .join(Pair)
    .where(Pair.concept_id == bindparam("concept"), Pair.project_id + 0 == bindparam("project"))
    .where(Term.text == bindparam("text"))
)
_DRAFT = (
    select(ImportedDraft)
    .filter_by(concept_id=bindparam("concept"), text=bindparam("text"))
    .where(ImportedDraft.project_id + 0 == bindparam("project"))
)


@dataclass(frozen=True)
class Answer:
    """The target, where the verdict has one, is a term or a spelling."""

    verdict: Verdict
    target: Term | str | None = None
    voice: Voice = Voice.ANNOTATOR
    # Names this request, so that sending it again changes nothing.
    submission: str | None = None
    # It takes the place of the person's earlier answer, as when they go back to mend a slip.
    replaces_own: bool = False
    # It goes against what someone else has just decided, and is only a proposal to a reviewer.
    disputes: bool = False
    # The model offers the target as a draft, so it can be rejected although it is no term.
    is_offered_draft: bool = False

    # What the person saw. Without the concept's version, the answer is about the concept as it is now.
    version: int | None = None
    model_id: int | None = None
    # The candidates' texts, each with its place in the model's ranking if it had one.
    shown: Mapping[str, int | None] = field(default_factory=dict)

    # How they came by the target, and how many of its characters they typed.
    wording: Wording | None = None
    typed_characters: int | None = None

    def __post_init__(self) -> None:
        if self.verdict is Verdict.UNDO:
            raise InvalidInput("To undo, name the decision to take back.")
        if bool(self.text) != self.verdict.has_target:
            needs = "needs a" if self.verdict.has_target else "takes no"
            raise InvalidInput(f"The verdict “{self.verdict}” {needs} target term.")

    @property
    def text(self) -> str | None:
        return self.target.text if isinstance(self.target, Term) else clean_term(self.target or "") or None

    @property
    def effort(self) -> tuple[Wording | None, int | None]:
        """For the log. Unless the answer says otherwise, a target that was shown was picked."""
        if not self.text or self.verdict is Verdict.REJECT:
            return None, None
        wording = self.wording or (Wording.PICKED if self.text in self.shown else None)
        if self.typed_characters is not None:
            return wording, min(self.typed_characters, len(self.text))
        if wording is Wording.PICKED:
            return wording, 0
        return wording, len(self.text) if wording is Wording.TYPED else None


def known_target(session: Session, project: Project, concept: Concept, answer: Answer) -> Term | None:
    """The stored term that the answer names, if there is one."""
    if not (text := answer.text):
        return None
    # Several target concepts may share the spelling. Unless one is named, the paired one is meant.
    term = answer.target if isinstance(answer.target, Term) else None
    if not (term and term.concept.is_distinct):
        which = {"project": project.id, "concept": concept.id, "text": text}
        term = session.scalar(_PAIRED_TARGETS, which) or term
    term = term or next(iter(lookup.spelt(session, project, Side.TARGET, text)), None)
    if term and project.side_of(term) is not Side.TARGET:
        raise InvalidInput(f"“{text}” is not a target term.")
    if term:
        require_in_use(session, project, term)
    return term


def require_in_use(session: Session, project: Project, target: Term) -> None:
    if target.out_of_use:
        text = target.text
        if bans.lexicon_forbids(session, project, target):
            raise bans.ForbiddenTerm(f"“{text}” is a forbidden term. Use “{target.concept.label}” instead.")
        raise Conflict(f"“{text}” has been retired. Restore it in the dictionary to use it.")


def new_target(session: Session, project: Project, concept: Concept, answer: Answer) -> Term:
    """For a typed translation or a draft. The term joins the lexicon only once a pair uses it."""
    text = answer.text or ""
    draft = session.scalar(_DRAFT, {"project": project.id, "concept": concept.id, "text": text})
    if answer.verdict is Verdict.REJECT and not (draft or answer.is_offered_draft or text in answer.shown):
        raise NotFound(f"“{text}” is not in the target lexicon, so there is nothing to reject.")
    target = Concept(lexicon_id=project.target_lexicon_id, definition=draft.definition if draft else None)
    term = lookup.new_term(target, text, preferred=True, origin=Origin.TYPED)
    session.add(term)
    session.flush()
    return term
