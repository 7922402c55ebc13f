"""How much typing the candidates and the offered words have saved."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import case, func, select
from sqlalchemy.orm import Session

from termloom.decisions import log
from termloom.store import Decision, Project, Wording


@dataclass(frozen=True)
class Typing:
    """Numbers of translations, and the characters of those whose typing was counted."""

    picked: int
    edited: int
    typed: int
    characters: int
    typed_characters: int

    @property
    def total(self) -> int:
        return self.picked + self.edited + self.typed

    @property
    def share_saved(self) -> float | None:
        return 1 - self.typed_characters / self.characters if self.characters else None


def measure(session: Session, project: Project) -> Typing:
    """Each approved pair counts as it was first given: a reviewer who picks what was typed saves nothing."""
    earliest = (
        select(func.min(Decision.id))
        .where(
            Decision.project_id == project.id,
            Decision.wording.is_not(None),
            log.stands(),
            log.PAIR_IS_APPROVED,
        )
        .group_by(Decision.concept_id, Decision.term_id)
    )
    counts = (func.count(case((Decision.wording == each, 1))) for each in Wording)
    length = case((Decision.typed_characters.is_not(None), func.length(Decision.target_text)))
    sums = (func.coalesce(func.sum(each), 0) for each in (length, Decision.typed_characters))
    figures: Sequence[int] = session.execute(select(*counts, *sums).where(Decision.id.in_(earliest))).one()
    return Typing(*figures)
