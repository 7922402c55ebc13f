from typing import Annotated

import typer

from termloom.cli.support import MAX_ID, Slug, console, open_project, verdict_on, wait_for

SwitchTo = Annotated[
    int | None,
    typer.Option(metavar="MODEL", min=1, max=MAX_ID, help="Make this kept model live, and train none."),
]


def train(slug: Slug, switch_to: SwitchTo = None) -> None:
    """Train a model on all that the project knows. It goes live unless it is clearly worse."""
    from termloom.training import schedule

    with open_project(slug) as (database, session, project):
        if switch_to:
            wait_for(database, schedule.request_switch(session, project, switch_to))
            console.print(f"Model {switch_to} is live.")
            return
        job = schedule.request(session, project, "on demand")
        wait_for(database, job)
        session.expire_all()
        assert job.model is not None
        model = job.model
        fate = "was held back" if model.held_back else "is live"
        console.print(f"Model {model.id} {fate}: {model.seed_pairs:,} seed pairs, {job.seconds:.0f} s.")
        console.print(verdict_on(model))
        if model.remark:
            console.print(model.remark)
        if model.held_back:
            console.print(f"To use it all the same: termloom train {project.slug} --switch-to {model.id}")
