"""Tables: CSV, TSV, plain lists and spreadsheets.

`delimited` gets rows of cells from text, by `delimiters` and `rows`; `spreadsheet`, from a `workbook`.
Both hand them to `table`, where `headings`, `header`, `roles` and `entries` give the cells a meaning.
"""
