from typing import Annotated

import typer

from termloom.cli.opening import MAX_ID, Slug, open_project
from termloom.cli.terminal import console, verdict_on, wait_for

SwitchTo = Annotated[
    int | None,
    typer.Option(metavar="MODEL", min=1, max=MAX_ID, help="Make this kept model live, and train none."),
]
Full = Annotated[bool, typer.Option("--full", help="Train from nothing, even if an update would do.")]


def train(slug: Slug, switch_to: SwitchTo = None, full: Full = False) -> None:
    """Update the model, or train a new one if that is due. It goes live unless it is clearly worse."""
    if switch_to and full:
        raise typer.BadParameter("--switch-to trains no model, so it cannot go with --full.")
    from termloom.training import schedule

    with open_project(slug) as (database, session, project):
        if switch_to:
            wait_for(database, schedule.request_switch(session, project, switch_to))
            console.print(f"Model {switch_to} is live.")
            return
        job = schedule.request(session, project, "on demand", full=full)
        wait_for(database, job)
        session.expire_all()
        assert job.model is not None
        model = job.model
        fate = "was held back" if model.held_back else "is live"
        console.print(f"Model {model.id} {fate}: {model.seed_pairs:,} seed pairs, {job.seconds:.0f} s.")
        if job.is_update:
            console.print("It is an update of the last model. To train from nothing, add --full.")
        console.print(verdict_on(model))
        if model.remark:
            console.print(model.remark)
        if model.held_back:
            console.print(f"To use it all the same: termloom train {project.slug} --switch-to {model.id}")
