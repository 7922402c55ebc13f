"""Documents as running text: DOCX, PDF and HTML.

`conversion` has `worker` take the text out of them in a process of its own, and `unwrapping` joins the lines
that only the layout had parted.
"""
