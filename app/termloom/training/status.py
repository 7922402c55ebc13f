"""What a project's runs and switches have led to, for the Models page."""

from dataclasses import dataclass
from typing import Self

from sqlalchemy.orm import Session

from termloom.store import Job, Project, TrainedModel
from termloom.training import schedule
from termloom.training.serving import live_model


@dataclass(frozen=True)
class TrainingStatus:
    live: TrainedModel | None
    last_run: Job | None
    last_switch: Job | None
    new_decisions: int
    updates: int
    can_train: bool

    @classmethod
    def of(cls, session: Session, project: Project) -> Self:
        last_run = schedule.latest_run(session, project)
        return cls(
            live=live_model(session, project),
            last_run=last_run,
            last_switch=schedule.latest_switch(session, project),
            new_decisions=schedule.decisions_since(session, project, last_run) if last_run else 0,
            updates=schedule.updates_since_full_run(session, project),
            can_train=not schedule.empty_sides(session, project),
        )

    @property
    def switch_under_way(self) -> Job | None:
        return self.last_switch if self.last_switch and not self.last_switch.finished else None

    @property
    def failed_switch(self) -> Job | None:
        """Until the next run."""
        switch, run = self.last_switch, self.last_run
        return switch if switch and switch.error and run and switch.id > run.id else None

    @property
    def held_back(self) -> TrainedModel | None:
        """The newest model, unless it has been made live since."""
        model = self.last_run.model if self.last_run and self.last_run.finished else None
        return model if model and model.held_back and model is not self.live else None
