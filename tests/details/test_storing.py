import pytest
from sqlalchemy import select

from termloom.details import changing, filters, values
from termloom.details.filters import DetailFilter
from termloom.lexicon import edits
from termloom.store import Concept, Side


def add(shop, name, *details):
    edits.carry_out(
        shop.session, [changing.addition(shop.project, shop.concept(name).id, each) for each in details]
    )


def matching(shop, **wanted):
    holds = DetailFilter(**wanted).holds_for(shop.session, shop.project, Side.SOURCE, Concept.id)
    return sorted(shop.session.scalars(select(Concept.own_id).where(holds)))


@pytest.mark.on("sqlite", "postgres")
def test_a_field_filters_the_concepts(small):
    add(small, "S1", values.field("subject", "new"), values.field("note", "stays"))
    add(small, "S2", values.field("subject", "new"))
    assert matching(small, field="subject", value="new") == ["S1", "S2"]
    assert matching(small, field="subject", value="old") == []
    assert filters.field_names(small.session, small.project, Side.SOURCE) == ["subject", "note"]


@pytest.mark.on("sqlite", "postgres")
def test_a_branch_follows_ids_and_terms_through_a_cycle(small):
    add(small, "S1", values.parent("S5"), values.parent("missing"))
    add(small, "S2", values.parent("fever"))
    add(small, "S5", values.parent("S2"))
    add(small, "S3", values.parent("S5"))

    assert matching(small, branch="S1") == ["S1", "S2", "S3", "S5"]
    assert matching(small, branch="S3") == ["S3"]
