"""Tables: CSV, TSV and plain lists.

`delimiters` and `rows` turn lines into cells. `headings`, `header`, `roles` and `entries` give the cells
their meaning, and know nothing of text files. `reading` joins the two halves.
"""
