"""What a user can say about a file, where it should not be worked out."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

Delimiter = Literal["tab", "comma", "semicolon", "none"]
LineBreaks = Literal["synonyms", "wrapped"]
Semicolons = Literal["synonyms", "text"]
Side = Literal["source", "target"]
Format = Literal[
    "table", "spreadsheet", "babelon", "synonym-template", "omegat",
    "tbx", "multiterm", "obo", "skos", "rrf", "rf2", "po", "jsonl", "tmx", "xliff",
]  # fmt: skip

FORMAT_NAMES: dict[Format, str] = {
    "table": "CSV, TSV or plain list",
    "spreadsheet": "Spreadsheet",
    "babelon": "Babelon",
    "synonym-template": "Synonym template",
    "omegat": "OmegaT glossary",
    "tbx": "TBX",
    "multiterm": "MultiTerm XML",
    "obo": "OBO",
    "skos": "SKOS or OWL",
    "rrf": "UMLS MRCONSO.RRF",
    "rf2": "SNOMED CT descriptions",
    "po": "gettext PO",
    "jsonl": "JSON Lines",
    "tmx": "TMX",
    "xliff": "XLIFF",
}


class ReadOptions(BaseModel):
    """How to read a file. None means: work it out."""

    model_config = ConfigDict(frozen=True)

    languages: tuple[str, ...] = Field(
        default=(), description="One language for a lexicon; source and target for a seed list."
    )
    side: Side | None = Field(
        default=None, description="Which of the columns `source` and `target` a lexicon is read from."
    )
    format: Format | None = Field(
        default=None, description="The kind of file; `table` is CSV, TSV or a list."
    )
    sheet: str | None = Field(default=None, description="A spreadsheet's sheet, by name or by number from 1.")
    encoding: str | None = Field(default=None, description="Such as utf-8, windows-1252 or shift-jis.")
    delimiter: Delimiter | None = Field(default=None, description="`none` is one term per line.")
    header: bool | None = Field(default=None, description="Whether a row names the columns.")
    header_row: int | None = Field(
        default=None,
        ge=1,
        description="The row or line that names the columns. What is above it is left out.",
    )
    columns: tuple[str, ...] | None = Field(
        default=None, description="The term columns, one per language, by name or by number from 1."
    )
    roles: tuple[str, ...] | None = Field(
        default=None,
        description="For each column: auto, id, status, parent, field, ignore, term:LANG, synonyms:LANG, "
        "forbidden:LANG, definition:LANG, field:LANG, or language:LANG if it names each row's language. "
        "Overrides `columns`.",
    )
    statuses: tuple[str, ...] = Field(
        default=(),
        description="What its own statuses mean, each as WORD=preferred, admitted, draft or deprecated.",
    )
    line_breaks: LineBreaks | None = Field(
        default=None, description="Whether the lines of a term's cell are synonyms, or one wrapped term."
    )
    semicolons: Semicolons | None = Field(
        default=None,
        description="Whether a semicolon and a space in a term's cell part synonyms, or are text.",
    )
    continued_rows: bool | None = Field(
        default=None, description="Whether a row without a source term belongs to the row above it."
    )
