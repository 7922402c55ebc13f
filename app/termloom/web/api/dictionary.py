"""The approved pairs, for programs that keep a copy, look terms up or check texts."""

from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import BaseModel, ConfigDict, Field

from termloom.publishing import feed, pairs, spotting
from termloom.store import Side
from termloom.web.api.auth import Viewer
from termloom.web.api.schemas import MAX_PAGE, Body

router = APIRouter(prefix="/projects/{slug}")


class EntryOut(BaseModel):
    """Beside its id, all that the concept's line in a JSON Lines export holds."""

    model_config = ConfigDict(extra="allow")

    id: str = Field(description="Your own id of the source concept, or one that Termloom made.")


class ChangeOut(EntryOut):
    removed: bool = Field(description="It has left the dictionary, and the item holds only its id.")


class ChangesOut(BaseModel):
    items: list[ChangeOut] = Field(description="Fewer than `limit` once you are up to date.")
    cursor: str = Field(description="Send it as `after` next time.")


class EntriesOut(BaseModel):
    items: list[EntryOut]


class TextToCheck(Body):
    text: str = Field(max_length=spotting.MAX_CHARACTERS)
    side: Side = Field(Side.SOURCE, description="The side whose language the text is in.")


class MatchOut(BaseModel):
    id: str = Field(description="The source concept's.")
    start: int = Field(description="In Unicode characters (code points) from 0, in the text as it was sent.")
    end: int = Field(description="The first character after the match.")
    text: str = Field(description="As it stands in your text.")
    term: str = Field(description="As it stands in the dictionary.")
    status: spotting.Standing
    source: str = Field(description="The concept's preferred source term.")
    translations: list[str] = Field(description="Its approved translations. The preferred one comes first.")


class MatchesOut(BaseModel):
    matches: list[MatchOut]


@router.get("/changes")
def list_changes(
    visit: Viewer, after: str | None = None, limit: Annotated[int, Query(ge=1, le=MAX_PAGE)] = 100
) -> ChangesOut:
    """Each concept whose exported form has changed since the cursor, or all of them without one."""
    changes = feed.after(visit.session, visit.project, after, limit)
    items = [ChangeOut(**form or {"id": id}, removed=not form) for id, form in changes.forms.items()]
    return ChangesOut(items=items, cursor=changes.cursor)


@router.get("/lookup")
def look_up(visit: Viewer, term: str, side: Side = Side.SOURCE) -> EntriesOut:
    """The translated concepts that have this term on that side, in any case. The best fit comes first."""
    return EntriesOut(
        items=[EntryOut(**form) for form in pairs.with_term(visit.session, visit.project, side, term)]
    )


@router.post("/spot")
def spot_terms(visit: Viewer, body: TextToCheck) -> MatchesOut:
    """The approved and the forbidden terms in a text, inflected ones too."""
    matches = [
        MatchOut(
            id=match.concept.id or match.concept.key,
            start=match.start,
            end=match.end,
            text=body.text[match.start : match.end],
            term=match.term,
            status=match.status,
            source=match.concept.source,
            translations=match.concept.targets,
        )
        for match in spotting.spot(visit.session, visit.project, body.side, body.text)
    ]
    return MatchesOut(matches=matches)
