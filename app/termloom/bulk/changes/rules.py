"""Turn wishes into entries for the log, under the review rules. Nothing is written here.

The preview and the applying both ask this, so what one shows is what the other does.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from rapidfuzz.fuzz import ratio
from sqlalchemy.orm import Session

from termloom.accounts import permissions
from termloom.accounts.permissions import Action
from termloom.bulk.changes import snapshots
from termloom.bulk.changes.snapshots import ConceptNow
from termloom.bulk.changes.targets import Targets
from termloom.bulk.changes.wishes import Alteration, Aspect, Wish
from termloom.decisions import history, review_rules, undoing
from termloom.decisions.history import History
from termloom.decisions.replay import Outcome
from termloom.decisions.review_rules import Voice
from termloom.details import bans, changing, values
from termloom.errors import Conflict, Forbidden, UserError
from termloom.lexicon import editing
from termloom.store import About, Concept, Decision, Edit, Operation, Project, Side, User, Verdict
from termloom.store.tables.lexicon import GENERATED_ID_PREFIX
from termloom.store.tables.mass_changes import Force
from termloom_models.text import fold

CHANGED_MEANWHILE = "It has been changed meanwhile."
GONE = "It is no longer in the dictionary."
# From this likeness on, in percent, a new translation is the old one mended, and keeps its fields.
_MENDED = 80


@dataclass
class Effect:
    """Of one wish. With a problem, it has no other."""

    decisions: list[Decision] = field(default_factory=list)
    edits: list[Edit] = field(default_factory=list)
    problem: str = ""

    @property
    def force(self) -> Force:
        answers = [each for each in self.decisions if each.verdict is not Verdict.UNDO]
        if any(each.blind for each in answers):
            return Force.BLIND
        return Force.PROPOSAL if any(each.proposed for each in answers) else Force.AT_ONCE


class Rights:
    """What one person may do to the concepts of one side."""

    def __init__(self, session: Session, project: Project, user: User, side: Side) -> None:
        self.voice = Voice.REVIEWER if permissions.may(user, Action.REVIEW, project) else Voice.ANNOTATOR
        self._edits_here = permissions.may(user, Action.EDIT_TERMS, project)
        self._edits_source, self._settles_source = (
            side is Side.TARGET or permissions.may_on_source(session, user, action, project)
            for action in (Action.EDIT_TERMS, Action.REVIEW)
        )

    def require(self, alteration: Alteration) -> None:
        aspect = alteration.aspect
        if aspect in (Aspect.TRANSLATIONS, Aspect.REOPEN):
            return
        describes = aspect in (Aspect.DEFINITION, Aspect.FIELD)
        if not (self._edits_here if describes else self.voice is Voice.REVIEWER):
            what = "a definition or a field" if describes else "a term in this way"
            raise Forbidden(f"Only a reviewer may change {what}.")
        is_own = aspect is Aspect.SPELLINGS or alteration.about is About.TARGET
        if not (is_own or (self._edits_source if describes else self._settles_source)):
            raise Forbidden("Other languages share this term, and you lack that right in one of them.")


def require_no_ban(session: Session, its_bans: bans.Bans, now: ConceptNow, texts: Sequence[str]) -> None:
    """A pair that is in force may stay, whatever has been said against it since."""
    for text in texts:
        if its_bans.rules_out(text) and text not in now.translations + now.near_matches:
            its_bans.require_allowed(session.get_one(Concept, now.id), text)


def effects(
    session: Session, project: Project, user: User, side: Side, wishes: Sequence[Wish]
) -> list[Effect]:
    """For one batch, in which no concept comes twice."""
    batch = _Batch(session, project, user, side, wishes)
    return [batch.effect_of(wish) for wish in wishes]


class _Batch:
    def __init__(self, session: Session, project: Project, user: User, side: Side, wishes: Sequence[Wish]):
        self.session, self.project, self.user = session, project, user
        self.rights = Rights(session, project, user, side)
        sound = [wish for wish in wishes if not wish.problem]
        self.snapshots = snapshots.of(session, project, side, [wish.concept_id or 0 for wish in sound])
        self.histories = history.of_many(session, project.id, self.snapshots if side is Side.SOURCE else ())
        translating = [each for wish in sound for each in wish.alterations if each.aspect.is_an_answer]
        respells = any(each.aspect is Aspect.SPELLINGS for each in translating)
        respelt = [id for each in self.snapshots.values() for id in each.translation_ids] if respells else []
        self.targets = Targets(
            session, project, {text for each in translating for text in each.after}, respelt
        )
        self.bans = bans.of_many(session, project, self.histories)
        self.new_labels: set[str] = set()

    def effect_of(self, wish: Wish) -> Effect:
        now = self.snapshots.get(wish.concept_id or 0)
        if wish.problem or now is None:
            return Effect(problem=wish.problem or GONE)
        if now.digest != wish.digest:
            return Effect(problem=CHANGED_MEANWHILE)
        effect = Effect()
        try:
            for alteration in wish.alterations:
                self.rights.require(alteration)
                if now.retired and alteration.aspect is not Aspect.RESTORE:
                    raise Conflict("It is retired. Restore it first.")
                if alteration.aspect.is_an_answer:
                    self._answer(effect, now, wish, alteration)
                else:
                    effect.edits += self._edits(now, alteration)
        except UserError as error:
            return Effect(problem=str(error))
        for edit in effect.edits:
            edit.user_id = self.user.id
        return effect

    def _edits(self, now: ConceptNow, alteration: Alteration) -> Iterator[Edit]:
        aspect, before, after, name, about, term = alteration
        if aspect is Aspect.FIELD:
            for texts, others, edit in (before, after, changing.removal), (after, before, changing.addition):
                for text in (text for text in texts if text not in others):
                    yield edit(self.project, now.id, changing.checked(values.field(name, text, about, term)))
        elif aspect is Aspect.DEFINITION:
            old, new = now.definition or None, "".join(after) or None
            yield Edit(operation=Operation.DEFINED, concept_id=now.id, before=old, after=new)
        elif aspect is Aspect.TERM:
            if after[0] in self.new_labels and now.public_id.startswith(GENERATED_ID_PREFIX):
                raise Conflict(f"Another term is to become “{after[0]}” too.")
            self.new_labels.add(after[0])
            concept = self.session.get_one(Concept, now.id)
            form = editing.ConceptForm({now.label_id: after[0]})
            yield from editing.changes_to_terms(self.session, self.project, concept, form)
        else:
            operation = Operation.RETIRED if aspect is Aspect.RETIRE else Operation.RESTORED
            yield Edit(operation=operation, concept_id=now.id, after=now.label)

    def _answer(self, effect: Effect, now: ConceptNow, wish: Wish, alteration: Alteration) -> None:
        told = self.histories[now.id]
        outcome = told.outcome()
        self._require_no_news(told, outcome, wish.seen, alteration)
        # As on the annotation screen, an answer takes the place of one's own that still waits.
        if own := outcome.held.get(self.user.id):
            effect.decisions += [undoing.reversal(each, self.user.id) for each in own.decisions]
        if outcome.review and self.rights.voice is Voice.REVIEWER:
            raise Conflict("Answers on it wait for a reviewer. Settle it under Review first.")
        outcome = told.after(effect.decisions).outcome() if own else outcome

        if alteration.aspect is Aspect.REOPEN:
            if told.do_not_translate and not outcome.result.in_force:
                raise bans.marked(self.session.get_one(Concept, now.id))
            steps = [self._decision(now, Verdict.REOPEN)]
        else:
            require_no_ban(self.session, self.bans[now.id], now, alteration.after)
            steps = list(self._steps(now, self._respell(effect, now, alteration), alteration))
        # All are judged by the term as it is now, or dropping its translation would start a blind round.
        for step in steps:
            review_rules.classify(self.project, outcome, step, self.rights.voice)
        if any(step.proposed for step in steps):
            for step in steps:
                step.proposed = True
        effect.decisions += steps
        if steps and effect.force is Force.AT_ONCE:
            effect.edits += self._inherited_fields(now, wish, alteration, steps)

    def _require_no_news(self, told: History, outcome: Outcome, seen: int, alteration: Alteration) -> None:
        """Another person's blind answer is no news, and nor is the rejection of some other candidate."""
        for event in told.since(seen):
            if isinstance(event, Decision):
                if event.blind and event.user_id != self.user.id and event in outcome.waiting:
                    continue
                if event.verdict is Verdict.REJECT and event.target_text not in (
                    *alteration.before,
                    *alteration.after,
                ):
                    continue
                if event.user_id == self.user.id and event in outcome.waiting:
                    raise Conflict("You have answered it meanwhile, and that answer waits for someone else.")
            raise Conflict(CHANGED_MEANWHILE)

    def _respell(self, effect: Effect, now: ConceptNow, alteration: Alteration) -> dict[str, int]:
        """Correct the terms themselves where that is harmless. Returns the translations then, with ids."""
        present = {}
        new = alteration.after if alteration.aspect is Aspect.SPELLINGS else now.translations
        for place, (id, before) in enumerate(zip(now.translation_ids, now.translations, strict=True)):
            after = new[place]
            is_respelt = after != before and self.targets.respell(id, before, after, now.id)
            if is_respelt:
                concept_id = now.target_concept_ids[place]
                effect.edits.append(
                    Edit(
                        operation=Operation.CORRECTED,
                        concept_id=concept_id,
                        term_id=id,
                        before=before,
                        after=after,
                    )
                )
            present[after if is_respelt else before] = id
        return present

    def _steps(self, now: ConceptNow, present: dict[str, int], alteration: Alteration) -> Iterator[Decision]:
        """The synonyms come first, since a blind answer is compared as soon as it has a preferred term."""
        wanted = list(dict.fromkeys(alteration.after))
        for text in wanted[1:]:
            if text not in present:
                yield self._decision(now, Verdict.SYNONYM, text, self.targets.take(text, now.id))
        if wanted and wanted[0] != next(iter(present), None):
            id = present.get(wanted[0]) or self.targets.take(wanted[0], now.id)
            yield self._decision(now, Verdict.PREFER if present else Verdict.ACCEPT, wanted[0], id)
        for text, id in present.items():
            if text not in wanted:
                yield self._decision(now, Verdict.REJECT, text, id)

    def _inherited_fields(
        self, now: ConceptNow, wish: Wish, alteration: Alteration, steps: Sequence[Decision]
    ) -> Iterator[Edit]:
        dropped = {step.target_text for step in steps if step.verdict is Verdict.REJECT}
        altered = {(each.name, each.term) for each in wish.alterations if each.about is About.TARGET}
        for before, after in zip(alteration.before, alteration.after, strict=False):
            is_mended = alteration.aspect is Aspect.SPELLINGS or ratio(fold(before), fold(after)) >= _MENDED
            if before in dropped and is_mended and not now.details.fields(About.TARGET, after):
                for name, text in now.details.fields(About.TARGET, before):
                    if (name, after) not in altered:
                        yield changing.addition(
                            self.project, now.id, values.field(name, text, About.TARGET, after)
                        )

    def _decision(
        self, now: ConceptNow, verdict: Verdict, text: str | None = None, id: int | None = None
    ) -> Decision:
        return Decision(
            concept_id=now.id,
            user_id=self.user.id,
            verdict=verdict,
            term_id=id,
            source_text=now.label,
            target_text=text,
        )
