"""The sample project's translation memory, and a way to write one as TMX."""

from xml.sax.saxutils import escape

from termloom.folders import SAMPLE

MEMORY = (SAMPLE / "memory.tsv").read_text("utf-8")
SEGMENTS = [line.split("\t") for line in MEMORY.splitlines()[1:]]


def tmx(pairs):
    unit = '<tu><tuv xml:lang="fr-FR"><seg>{1}</seg></tuv><tuv xml:lang="en-GB"><seg>{0}</seg></tuv></tu>'
    return f"<tmx><header/><body>{''.join(unit.format(*map(escape, pair)) for pair in pairs)}</body></tmx>"
