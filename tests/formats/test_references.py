"""No file makes a reader open what it refers to, be that an address or another file."""

import socket
from contextlib import closing

import pytest

from termloom.formats import FormatError

BODIES = {
    "martif": "<martif><termEntry><langSet><tig><term>{}</term></tig></langSet></termEntry></martif>",
    "mtf": "<mtf><conceptGrp><languageGrp><termGrp><term>{}</term></termGrp>"
    "</languageGrp></conceptGrp></mtf>",
    "r:RDF": '<r:RDF xmlns:r="http://www.w3.org/1999/02/22-rdf-syntax-ns#" '
    'xmlns="http://www.w3.org/2004/02/skos/core#"><Concept><prefLabel>{}</prefLabel></Concept></r:RDF>',
}


@pytest.fixture(params=["address", "file"])
def reference(request, tmp_path):
    """Something to refer to. The test fails if the address is called; the file would show in the terms."""
    if request.param == "file":
        path = tmp_path / "other.dtd"
        path.write_text('<!ENTITY word "leaked">')
        yield path.as_uri()
        return
    with closing(socket.create_server(("127.0.0.1", 0))) as server:
        server.setblocking(False)
        yield f"http://127.0.0.1:{server.getsockname()[1]}/other"
        with pytest.raises(BlockingIOError):
            server.accept()


@pytest.mark.parametrize("root", BODIES)
def test_a_doctype_is_ignored(terms_of, reference, root):
    doctype = f'<!DOCTYPE {root} SYSTEM "{reference}">'
    assert terms_of(doctype + BODIES[root].format("R&amp;D &#233;")) == ["R&D é"]
    with pytest.raises(FormatError, match="entity “word” is unknown"):
        terms_of(doctype + BODIES[root].format("&word;"))


@pytest.mark.parametrize("root", BODIES)
@pytest.mark.parametrize(
    "declaration",
    ['<!ENTITY word SYSTEM "{}">', '<!ENTITY % word SYSTEM "{}"> %word;', '<!ENTITY word "see {}">'],
)
def test_an_entity_declaration_is_refused(terms_of, reference, root, declaration):
    content = f"<!DOCTYPE {root} [{declaration.format(reference)}]>{BODIES[root].format('&word;')}"
    with pytest.raises(FormatError, match="declares the XML entity “word”"):
        terms_of(content.encode("utf-16"))


def test_includes_and_imports_are_not_followed(terms_of, reference):
    include = f'<xi:include xmlns:xi="http://www.w3.org/2001/XInclude" parse="text" href="{reference}"/>'
    turtle = (
        f"@base <{reference}> . <> <http://www.w3.org/2002/07/owl#imports> <{reference}> .\n"
        '<#1> <http://www.w3.org/2004/02/skos/core#prefLabel> "fever" .'
    )
    obo = f"format-version: 1.2\nimport: {reference}\n\n[Term]\nid: X:1\nname: fever\n"
    for content in BODIES["martif"].format(f"fever{include}"), turtle, obo:
        assert terms_of(content) == ["fever"]


def test_a_po_file_that_holds_only_a_path_is_not_taken_for_that_file(terms_of, tmp_path):
    other = tmp_path / "other.po"
    other.write_text('msgid "leaked"\nmsgstr ""\n')
    with pytest.raises(FormatError, match="Line 1 is not valid PO"):
        terms_of(str(other), format="po")
