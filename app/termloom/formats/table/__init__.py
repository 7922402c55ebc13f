"""Tables: CSV, TSV, plain lists and spreadsheets.

`reading` gets rows of cells from text, by `delimiters` and `rows`; `spreadsheet` gets them from a `workbook`.
Both hand them to `table`, where `headings`, `header`, `roles` and `entries` give the cells their meaning.
"""
