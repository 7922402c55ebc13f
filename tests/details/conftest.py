import pytest

from termloom.details import reading


@pytest.fixture
def details(shop):
    """Those of a source concept, as an export has them."""

    def of(name):
        id = shop.concept(name).id
        return reading.with_translations(shop.session, shop.project, [id])[id]

    return of
