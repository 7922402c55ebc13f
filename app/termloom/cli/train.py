from termloom.cli.support import Slug, console, open_project, verdict_on, wait_for


def train(slug: Slug) -> None:
    """Train a model on all that the project knows, and make it live."""
    from termloom.training import schedule

    with open_project(slug) as (database, session, project):
        job = schedule.request(session, project, "on demand")
        wait_for(database, job)
        session.expire_all()
        assert job.model is not None
        model = job.model
        console.print(f"Model {model.id} is live: {model.seed_pairs:,} seed pairs, {job.seconds:.0f} s.")
        console.print(verdict_on(model))
