"""What a user can say about a file, where it should not be worked out."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

Delimiter = Literal["tab", "comma", "semicolon", "none"]
Side = Literal["source", "target"]


class ReadOptions(BaseModel):
    """How to read a file. None means: work it out."""

    model_config = ConfigDict(frozen=True)

    languages: tuple[str, ...] = Field(
        default=(), description="One language for a lexicon; source and target for a seed list."
    )
    side: Side | None = Field(
        default=None, description="Which of the columns `source` and `target` a lexicon is read from."
    )
    encoding: str | None = Field(default=None, description="Such as utf-8, windows-1252 or shift-jis.")
    delimiter: Delimiter | None = Field(default=None, description="`none` is one term per line.")
    header: bool | None = Field(default=None, description="Whether a row names the columns.")
    columns: tuple[str, ...] | None = Field(
        default=None, description="The term columns, one per language, by name or by number from 1."
    )
    roles: tuple[str, ...] | None = Field(
        default=None,
        description="For each column: id, ignore, term:LANG, synonyms:LANG or definition:LANG. "
        "Overrides `columns`.",
    )
