import pytest
from sqlalchemy import select

from termloom import projects
from termloom.errors import Conflict
from termloom.lexicon import dictionary, editing, lookup
from termloom.lexicon.browsing import Show
from termloom.store import Base, Side, State, Term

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


def test_one_letter_finds_the_terms_that_start_with_it_and_two_any_that_hold_them(small):
    assert small.terms("source", "C") == ["cold", "cold", "cough"]
    assert small.terms("source", "ch") == ["acute bronchitis"]


def test_two_letters_find_a_translation_only_if_it_is_spelt_so(small):
    small.decide("cough", "accept", "toux")
    small.decide("S3", "accept", "UX")
    assert small.terms("source", "ux") == ["cold"]
    assert small.terms("source", "oux") == ["cough"]


def test_the_very_spelling_comes_first_however_many_differ_from_it_in_accents(shop):
    shop.load("target", "ma\nmá\nmà\nmạ\n")
    found = lookup.search(shop.session, shop.project, Side.TARGET, "mạ", limit=3)
    assert [term.text for term in found] == ["mạ", "ma", "má"]


def test_the_search_index_follows_corrections(small, by_admin):
    editing.correct(*by_admin, small.target("toux"), 'quinte "sèche" OR 咳嗽')
    assert small.terms("target", "toux") == []
    for search in '"seche"', "or quinte", "嗽":
        assert small.terms("target", search) == ['quinte "sèche" OR 咳嗽']


def test_search_reads_the_trigram_index(small):
    small.load("target", "".join(f"terme {number}\n" for number in range(3000)))
    engine = small.database.engine
    query = select(Term.id).where(lookup.matches("bronch", small.project.id, Side.TARGET))
    sql = query.compile(engine, compile_kwargs={"literal_binds": True})
    with engine.connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
        if not small.database.is_sqlite:
            connection.exec_driver_sql("VACUUM ANALYZE terms")
        explain = "EXPLAIN QUERY PLAN" if small.database.is_sqlite else "EXPLAIN"
        plan = str(connection.exec_driver_sql(f"{explain} {sql}").all())
    assert "term_trigrams" in plan
    assert "ix_terms_in_order" not in plan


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
