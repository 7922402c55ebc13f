"""What the Dictionary page lists. Its forms carry the page's query, and so act on just those concepts."""

from dataclasses import asdict, dataclass
from typing import Annotated
from urllib.parse import urlencode

from fastapi import Depends

from termloom.lexicon import browsing
from termloom.lexicon.browsing import Show
from termloom.store import Side
from termloom.web.access import ProjectVisit
from termloom.web.detail_filter import ByDetails


@dataclass(frozen=True)
class DictionaryView:
    details: ByDetails
    q: str = ""
    side: Side = Side.SOURCE
    show: Show = Show.ALL

    @property
    def parameters(self) -> dict[str, str]:
        given = {"q": self.q, "side": self.side, "show": self.show} | asdict(self.details)
        return {name: value for name, value in given.items() if value}

    @property
    def query(self) -> str:
        return urlencode(self.parameters)

    @property
    def is_filtered(self) -> bool:
        return bool(self.q or self.details or self.show is not Show.ALL)

    def concept_ids(self, visit: ProjectVisit) -> list[int]:
        return browsing.concept_ids(visit.session, visit.project, self.side, self.q, self.show, self.details)


Viewed = Annotated[DictionaryView, Depends()]
