"""Tables: CSV, TSV, plain lists and spreadsheets.

`delimited` gets rows of cells from text, and `spreadsheet` from a workbook. Both hand them to `table`, which
finds the header, judges each column by its heading and its content, and turns the rows into entries.
"""
