"""What a manager can set for a project. The form, the REST fields and the flags are all made from `SETTINGS`.

To add a setting, add a field to `ProjectSettings`. Stored projects get its default, with no migration.
The command line imports this module for `--help`, so it needs neither pydantic nor the database.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from enum import StrEnum
from typing import Any, Literal, Self

from termloom_models.method import METHOD_LABELS, OPTIONS, WORD_SPACES, Method, MethodOption

# Settings by name, as JSON, forms and flags give them.
Values = Mapping[str, Any]
Section = Literal["general", "teamwork", "ranking"]


class Order(StrEnum):
    SUREST = "surest"
    INSTRUCTIVE = "instructive"
    FILE = "file"


ORDER_LABELS = {
    Order.SUREST: "Surest first",
    Order.INSTRUCTIVE: "Most instructive first",
    Order.FILE: "File order",
}


@dataclass(frozen=True)
class Setting:
    """How one setting is shown, and which values it takes.

    Attributes:
        default: Its type is the setting's type.
        section: Its place on the settings page.
        choices: Each value with its label, if the values can be listed.
        takes_others: Whether values beyond `choices` may be valid too.
        bounds: The allowed values, if they are whole numbers.
        prose_length: For a text of several lines, how many characters it may have.
        methods: For an option of the ranking method, the methods that heed it.
    """

    name: str
    default: Any
    section: Section
    title: str
    help: str
    choices: Mapping[Any, str] | None = None
    takes_others: bool = False
    bounds: range | None = None
    prose_length: int | None = None
    methods: tuple[str, ...] = ()


def _shown(
    section: Section, title: str, help: str, **limits: Mapping[Any, str] | range | int
) -> dict[str, Any]:
    return {"section": section, "title": title, "help": help, **limits}


@dataclass(frozen=True)
class ProjectSettings:
    candidates_shown: int = field(
        default=9,
        metadata=_shown(
            "general",
            "Candidates shown",
            "How many an annotator sees. The first nine have a key each.",
            bounds=range(1, 21),
        ),
    )
    retrain_after_decisions: int = field(
        default=50,
        metadata=_shown(
            "general", "Retrain after this many decisions", "0 turns it off.", bounds=range(1_000_001)
        ),
    )
    retrain_after_minutes: int = field(
        default=10,
        metadata=_shown(
            "general",
            "Retrain after this many minutes",
            "Only if anything is new. 0 turns it off.",
            bounds=range(1_000_001),
        ),
    )
    needs_review: bool = field(
        default=False,
        metadata=_shown(
            "teamwork",
            "A pair is approved",
            "With review, what an annotator accepts waits for a reviewer.",
            choices={False: "When an annotator accepts it", True: "Only when a reviewer accepts it"},
        ),
    )
    blind_percent: int = field(
        default=0,
        metadata=_shown(
            "teamwork",
            "Share of terms that two people annotate blind, in %",
            "If the two agree, the answer counts. If not, a reviewer settles it.",
            bounds=range(101),
        ),
    )
    queue_order: Order = field(
        default=Order.SUREST,
        metadata=_shown(
            "teamwork", "Order of the queue", "Each annotator can choose another.", choices=ORDER_LABELS
        ),
    )
    guidelines: str = field(
        default="",
        metadata=_shown(
            "teamwork",
            "Guidelines",
            "A few rules of style and wording. Annotators open them with the key G.",
            prose_length=5000,
        ),
    )
    drafts: bool = field(
        default=True,
        metadata=_shown(
            "ranking",
            "Draft translations",
            "Where no lexicon has the translation, the model composes one from the approved pairs.",
        ),
    )
    # Its name and each of its options count as a setting.
    method: Method = field(default_factory=Method)

    @classmethod
    def of(cls, values: Values) -> Self:
        """A setting that is not among the values has its default."""
        own = {each.name: type(each.default)(values.get(each.name, each.default)) for each in _OWN}
        return cls(**own, method=method_of(values))

    def values(self) -> dict[str, Any]:
        own = {each.name: getattr(self, each.name) for each in _OWN}
        options = {option.name: _text_for_none(getattr(self.method, option.name)) for option in OPTIONS}
        return own | {"method": self.method.name} | options

    def updated(self, values: Values) -> Self:
        return self.of({**self.values(), **values})

    def method_values(self) -> dict[str, Any]:
        """The method, the options that it heeds, and `drafts`: all that makes a difference to a model."""
        heeded = {"method", "drafts", *(each.name for each in OPTIONS if self.method.kind in each.kinds)}
        return {name: value for name, value in self.values().items() if name in heeded}


def method_of(values: Values) -> Method:
    """Raises a TrainingError that says what is wrong with the values."""
    options = {each.name: values[each.name] for each in OPTIONS if values.get(each.name) not in ("", None)}
    return Method(values.get("method", METHOD.default), **options)


def _text_for_none(value: Any) -> Any:
    """A form or a flag can only say "none" with an empty text, and over REST null means "leave it"."""
    return "" if value is None else value


def _setting_for(option: MethodOption) -> Setting:
    return Setting(
        option.name,
        _text_for_none(option.default),
        "ranking",
        option.title,
        option.help,
        choices=option.choices and {_text_for_none(value): label for value, label in option.choices.items()},
        bounds=option.bounds,
        methods=option.kinds + WORD_SPACES * ("word-spaces" in option.kinds),
    )


_OWN = tuple(
    Setting(each.name, each.default, **each.metadata) for each in fields(ProjectSettings) if each.metadata
)
METHOD = Setting(
    "method",
    Method().name,
    "ranking",
    "Method",
    "The default is the most accurate, and the only one whose scores are probabilities.",
    choices=METHOD_LABELS,
    takes_others=True,
)
METHOD_OPTIONS = tuple(map(_setting_for, OPTIONS))
SETTINGS = (*_OWN, METHOD, *METHOD_OPTIONS)
