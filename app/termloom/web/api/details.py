"""The shapes of a concept's fields, forbidden terms and parents."""

from typing import Literal

from pydantic import Field

from termloom.details import values
from termloom.details.values import Detail, Details
from termloom.store import About, DetailKind
from termloom.web.api.schemas import Body

MAX_AT_ONCE = 200


class NamedText(Body):
    name: str = Field(examples=["subject field"])
    text: str
    about: About = Field(About.CONCEPT, description="The whole concept, or one of the two languages.")
    term: str = Field("", description="With a language: the term that has the field, if it is one term's.")


class Ban(Body):
    term: str
    about: Literal["source", "target"] = Field("target", description="The language of the term.")


class DetailLists(Body):
    fields: list[NamedText] = Field([], max_length=MAX_AT_ONCE)
    forbidden: list[Ban] = Field([], max_length=MAX_AT_ONCE)
    parents: list[str] = Field([], max_length=MAX_AT_ONCE, description="Each an id, or a preferred term.")

    def details(self) -> list[Detail]:
        return [
            *(values.field(each.name, each.text, each.about, each.term) for each in self.fields),
            *(values.forbidden(each.term, About(each.about)) for each in self.forbidden),
            *map(values.parent, self.parents),
        ]


def fields_of(details: Details) -> list[NamedText]:
    return [
        NamedText(name=each.name, text=each.text, about=each.about, term=each.term)
        for each in details.of_kind(DetailKind.FIELD)
    ]


def bans_of(details: Details) -> list[Ban]:
    return [
        Ban(term=each.term, about="source" if each.about is About.SOURCE else "target")
        for each in details.of_kind(DetailKind.FORBIDDEN)
    ]
