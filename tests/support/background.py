"""Watch, from a test, what another process does with a project."""

from copy import copy
from itertools import count

from sqlalchemy import func, select

from termloom import projects
from termloom.projects import counts
from termloom.store import Concept, JobState
from termloom.store.visibility import WITH_PENDING
from tests.support.gate import IMPORT_IS_SHOWN, holding_back
from tests.support.installation import eventually

_numbers = count()


def afresh(shop, read, pause=0.1):
    """Wait until `read` gives a true value, on what has been committed by then."""

    def check():
        shop.session.rollback()
        shop.session.expire_all()
        return read()

    return eventually(check, pause=pause)


def rows(shop, table, **where):
    counting = select(func.count()).select_from(table).filter_by(**where)
    return shop.session.scalar(counting, execution_options=WITH_PENDING)


class LongImport:
    """One that has written its first rows. The workers are suspended there, so that it cannot end too soon.

    It has a project of its own, which has nothing to train on.
    """

    TERMS = 6000

    def __init__(self, shop, *workers):
        self.shop = shop = copy(shop)
        shop.project = projects.create(shop.session, f"long-{next(_numbers)}", ("en", "fr"))
        with holding_back(IMPORT_IS_SHOWN):
            upload = shop.queue_import("source", "".join(f"term {number}\n" for number in range(self.TERMS)))
            self.job = upload.job
            afresh(shop, lambda: rows(shop, Concept, import_id=upload.id), pause=0.02)
            for worker in workers:
                worker.suspend()
        self.first_start = self.job.started_at
        shop.session.commit()

    def shown(self):
        return counts.of(self.shop.project).total

    def starts_again_and_shows_all_at_once(self):
        def finished():
            assert self.shown() in (0, self.TERMS)
            return self.job.finished

        afresh(self.shop, finished)
        assert (self.job.state, self.shown()) == (JobState.DONE, self.TERMS)
        assert self.job.started_at > self.first_start
