from fastapi import APIRouter
from pydantic import BaseModel, Field

from termloom.annotation import queue
from termloom.decisions import history
from termloom.store import Order
from termloom.web.api.auth import Annotator
from termloom.web.api.schemas import Body

router = APIRouter(prefix="/projects/{slug}/queue")


class OrderChoice(Body):
    order: Order
    search: str = Field("", description="Only terms with these words.")
    branch: str = Field("", description="The id of a source concept: only it, and all below it.")


class NextTerm(BaseModel):
    id: str | None = Field(description="The source concept; null if there is none for you.")
    term: str | None
    version: int | None = Field(description="To send with your decision.")
    left: queue.Leftovers | None = Field(description="If there is none: why the unfinished terms are not.")


@router.post("/next")
def reserve_next_term(visit: Annotator) -> NextTerm:
    """The same term comes again until you decide or skip it. Nobody else gets it for ten minutes."""
    if concept := queue.next_term(visit.session, visit.project, visit.user):
        version = history.status_of(visit.session, visit.project, concept).version
        return NextTerm(id=concept.public_id, term=concept.label, version=version, left=None)
    return NextTerm(
        id=None, term=None, version=None, left=queue.leftovers(visit.session, visit.project, visit.user)
    )


@router.put("", status_code=204)
def choose_queue(visit: Annotator, choice: OrderChoice) -> None:
    queue.choose(visit.session, visit.project, visit.user, choice.order, choice.search, choice.branch)
