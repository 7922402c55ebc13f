import pytest


@pytest.fixture
def spanish(small):
    """A sibling of the small French project, with a few target terms."""
    sibling = small.add_language("es")
    sibling.load("target", "fiebre\ntos\nresfriado\n")
    return sibling
