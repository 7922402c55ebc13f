import pytest

from termloom.curation import dictionary, editing, projects
from termloom.curation.dictionary import Show
from termloom.errors import Conflict
from termloom.store import Base, Side, State

pytestmark = pytest.mark.on("sqlite", "postgres")


@pytest.fixture
def by_admin(small):
    return small.session, small.project, small.admin


def test_search_covers_terms_ids_and_translations(small):
    small.decide("fever", "accept", "fièvre")
    assert small.terms("source", "BRONCH acu") == ["acute bronchitis"]
    assert small.terms("source", "S2") == ["cough"]
    assert small.terms("source", "fievre") == ["fever"]
    assert small.terms("source", show=Show.TRANSLATED) == ["fever"]


@pytest.mark.parametrize("wildcard", ["%", "_", "\\"])
def test_wildcards_are_plain_text(shop, wildcard):
    shop.load("source", f"a{wildcard}b\naxb\n")
    assert shop.terms("source", wildcard) == [f"a{wildcard}b"]


def test_a_correction_reaches_the_dictionary_but_not_the_decision(small, by_admin):
    decision = small.decide("fever", "accept", "fievr")
    editing.correct(*by_admin, small.target("fievr"), "état fébrile")
    assert (small.exported(), decision.target_text) == ([("fever", "état fébrile")], "fievr")
    history = dictionary.history(small.session, small.concept("fever"))
    assert [event.kind for event in history] == ["edit", "decision", "import"]


def test_an_old_file_does_not_bring_a_corrected_typo_back(small, by_admin):
    small.load("source", "nausae\n")
    editing.correct(*by_admin, small.concept("nausae").terms[0], "nausea")
    assert small.load("source", "nausae\n").report["already_there"] == 1
    assert small.terms("source", "naus") == ["nausea"]


def test_retiring_a_target_reopens_its_sources_until_it_is_restored(small, by_admin):
    small.decide("fever", "accept", "fièvre")
    editing.set_retired(*by_admin, small.target("fièvre"), True)
    assert (small.concept("fever").state, small.exported()) == (State.OPEN, [])
    assert small.terms("target", show=Show.RETIRED) == ["fièvre"]
    editing.set_retired(*by_admin, small.target("fièvre"), False)
    assert small.exported() == [("fever", "fièvre")]


def test_a_retired_source_leaves_the_export_and_the_count(small, by_admin):
    small.decide("fever", "accept", "fièvre")
    editing.set_retired(*by_admin, small.concept("fever").terms[0], True)
    assert (small.exported(), projects.progress(small.session, small.project).total) == ([], 4)


def test_a_second_meaning_needs_an_id(small, by_admin):
    with pytest.raises(Conflict, match="give it an id"):
        editing.add_concept(*by_admin, Side.SOURCE, "fever")
    with pytest.raises(Conflict, match="has the id"):
        editing.add_concept(*by_admin, Side.SOURCE, "rash", "S1")
    editing.add_concept(*by_admin, Side.SOURCE, "fever", "S9")
    assert small.terms("source", "fever") == ["fever", "fever"]


def test_deleting_a_project_leaves_only_the_people(small):
    small.train()
    small.undo(small.decide("fever", "accept", "typed"))
    projects.remove(small.session, small.project)
    filled = [
        table.name for table in Base.metadata.sorted_tables if small.session.execute(table.select()).first()
    ]
    assert filled == ["users"]
