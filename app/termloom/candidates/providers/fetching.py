"""The job that asks a project's engines. It never sleeps: after a failure, a later job goes on."""

import logging
import time
from contextlib import closing

from sqlalchemy.orm import Session

from termloom.candidates.providers import engines, questions, switches, wording
from termloom.candidates.providers.engines import TAKE_CONTEXT, OutsideEngine
from termloom.candidates.providers.examples import SimilarPairs
from termloom.candidates.providers.ledger import Ledger
from termloom.candidates.providers.provider import EngineError, Provider, Reply, TermQuestion
from termloom.candidates.providers.questions import Questionnaire
from termloom.formats.text import excerpt
from termloom.settings import Settings
from termloom.store import EngineUse, Project
from termloom_models.model import Progress

# Then other engines and projects get their turn.
SECONDS_PER_TURN = 120
ATTEMPTS_PER_TERM = 3
# So many useless replies in a row mean that the engine is at fault, and would only eat up the budget.
MOST_USELESS = 10
# No request costs more, whatever an engine claims.
HIGHEST_COST = 10**9

Batch = list[tuple[str, TermQuestion]]

logger = logging.getLogger(__name__)


def run(session: Session, settings: Settings, project: Project, progress: Progress) -> None:
    for use in switches.ready(session, project):
        engine = engines.named(settings, use.engine)
        if hindrance := switches.hindrance(engine, use):
            Ledger(session, use).pause(hindrance)
        else:
            _take_turn(session, project, engine, use, progress)


def _take_turn(
    session: Session, project: Project, engine: OutsideEngine, use: EngineUse, progress: Progress
) -> None:
    ledger, revision = Ledger(session, use), project.revision
    questionnaire = Questionnaire.of(session, project, use)
    unasked = questionnaire.unasked(set(questions.replies(session, use)))
    ledger.note(waiting=len(unasked), checked_revision=revision)
    if unasked:
        examples = SimilarPairs(questionnaire.answers if engine.name in TAKE_CONTEXT else {})
        deadline, done = time.monotonic() + SECONDS_PER_TURN, 0
        with closing(engine.connect(project.languages)) as provider:
            while done < len(unasked) and (not done or time.monotonic() < deadline):
                progress(done / len(unasked), f"{engine.title}: {len(unasked) - done:,} terms to ask")
                next_up = unasked[done : done + provider.terms_per_request]
                batch = [(key, each._replace(examples=examples.of(each.term))) for key, each in next_up]
                if not (answered := _ask(engine, provider, ledger, batch)):
                    break
                done += answered
    _measure(ledger, questionnaire, questions.replies(session, use))


def _ask(engine: OutsideEngine, provider: Provider, ledger: Ledger, batch: Batch) -> int:
    """How many of these terms have been dealt with; 0 if the turn must end."""
    use = ledger.use
    while batch and (price := provider.highest_cost([each for _, each in batch])) > use.budget - use.spent:
        batch = batch[:-1]
    if not batch:
        ledger.run_out()
    if not batch or not ledger.reserve(price):
        return 0
    try:
        replies, cost = provider.ask([question for _, question in batch])
    except EngineError as error:
        _note_failure(engine, ledger, batch, price, error)
        return 0
    kept = {
        key: (each.term, wording.as_draft(each.term, reply._replace(text=engine.without_keys(reply.text))))
        for (key, each), reply in zip(batch, replies, strict=True)
    }
    ledger.keep(kept, refund=price - cost if cost is not None and 0 <= cost <= HIGHEST_COST else 0)
    if use.useless_in_a_row >= MOST_USELESS:
        _pause(engine, ledger, EngineError(f"Its last {use.useless_in_a_row} replies were of no use."))
        return 0
    return len(batch)


def _note_failure(
    engine: OutsideEngine, ledger: Ledger, batch: Batch, price: int, error: EngineError
) -> None:
    if not error.may_be_billed:
        ledger.refund(price)
    _pause(engine, ledger, error)
    # Or one term that the engine chokes on would hold up all the others.
    if error.may_be_the_terms and ledger.use.failures % ATTEMPTS_PER_TERM == 0:
        ledger.keep({key: (each.term, Reply(problem=str(error))) for key, each in batch}, refund=0)


def _pause(engine: OutsideEngine, ledger: Ledger, error: EngineError) -> None:
    # The engine's own words may quote a term, and logs hold none.
    logger.warning("The engine %s is paused for project %d. %s", engine.name, ledger.use.project_id, error)
    detail = f" It said: {excerpt(engine.without_keys(error.detail), 200)}" if error.detail else ""
    ledger.pause(f"{error}{detail}", error.wait)


def _measure(ledger: Ledger, questionnaire: Questionnaire, replies: dict[str, str | None]) -> None:
    """A figure for the manager. The model takes its own."""
    right = [
        (replies[key] or "").casefold() in map(str.casefold, questionnaire.answers[seed.term])
        for key, seed in questionnaire.seeds.items()
        if key in replies
    ]
    ledger.note(seeds_asked=len(right), seeds_right=sum(right))
