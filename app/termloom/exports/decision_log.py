"""A project's decisions as the rows of a table."""

from collections.abc import Iterator

from sqlalchemy import select
from sqlalchemy.orm import Session

from termloom.exports.records import BATCH
from termloom.formats.writers.table import flag_cell
from termloom.store import Concept, Decision, Project, User
from termloom.store.tables.lexicon import GENERATED_ID_PREFIX

HEADER = (
    "id",
    "created_at",
    "user",
    "verdict",
    "concept_id",
    "source",
    "target",
    "model_id",
    "rank",
    "undoes",
    "blind",
    "proposed",
    "ruling",
    "bulk_id",
    "wording",
    "typed_characters",
)


def rows(session: Session, project: Project) -> Iterator[list[str]]:
    """Every decision, the undone ones too, with the texts as the person saw them."""
    decisions = session.execute(
        select(Decision, User.name, Concept.own_id)
        .join(Decision.user)
        .join(Decision.concept)
        .where(Decision.project_id == project.id)
        .order_by(Decision.revision, Decision.id)
        .execution_options(yield_per=BATCH)
    )
    for decision, user, own_id in decisions:
        cells = (
            decision.id,
            f"{decision.created_at:%Y-%m-%dT%H:%M:%SZ}",
            user,
            decision.verdict,
            own_id or f"{GENERATED_ID_PREFIX}{decision.concept_id}",
            decision.source_text,
            decision.target_text,
            decision.model_id,
            decision.rank,
            decision.undoes_id,
            *map(flag_cell, (decision.blind, decision.proposed, decision.ruling)),
            decision.bulk_id,
            decision.wording,
            decision.typed_characters,
        )
        yield ["" if cell is None else str(cell) for cell in cells]
