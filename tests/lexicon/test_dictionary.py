import pytest
from sqlalchemy import select

from termloom import projects
from termloom.decisions.outdated import Outdated
from termloom.decisions.review_rules import Voice
from termloom.errors import Conflict
from termloom.lexicon import editing, searching
from termloom.lexicon.browsing import Show
from termloom.projects import counts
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
    found = searching.best_terms(shop.session, shop.project, Side.TARGET, "mạ", limit=3)
    assert [term.text for term in found] == ["mạ", "ma", "má"]


def test_the_search_index_follows_corrections(small, by_admin):
    small.correct(small.target("toux"), 'quinte "sèche" OR 咳嗽')
    assert small.terms("target", "toux") == []
    for search in '"seche"', "or quinte", "嗽":
        assert small.terms("target", search) == ['quinte "sèche" OR 咳嗽']


def test_search_reads_the_trigram_index(small):
    small.load("target", "".join(f"terme {number}\n" for number in range(3000)))
    engine = small.database.engine
    query = select(Term.id).where(searching.matches("bronch", small.project.target_lexicon_id))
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
    small.correct(small.target("fievr"), "état fébrile")
    assert (small.exported(), decision.target_text) == ([("fever", "état fébrile")], "fievr")
    history = small.timeline("fever")
    assert [event.kind for event in history] == ["edit", "decision", "import"]


def test_an_old_file_does_not_bring_a_corrected_typo_back(small, by_admin):
    small.load("source", "nausae\n")
    small.correct(small.concept("nausae").terms[0], "nausea")
    assert small.load("source", "nausae\n").report["already_there"] == 1
    assert small.terms("source", "naus") == ["nausea"]


def test_retiring_a_target_reopens_its_sources_until_it_is_restored(small, by_admin):
    small.decide("fever", "accept", "fièvre")
    small.retire(small.target("fièvre"), True)
    assert (small.state("fever"), small.exported()) == (State.OPEN, [])
    assert small.terms("target", show=Show.RETIRED) == ["fièvre"]
    small.retire(small.target("fièvre"), False)
    assert small.exported() == [("fever", "fièvre")]


def test_a_retired_source_leaves_the_export_and_the_count(small, by_admin):
    small.decide("fever", "accept", "fièvre")
    small.retire(small.concept("fever").terms[0], True)
    assert (small.exported(), counts.of(small.project).total) == ([], 4)


def test_a_second_meaning_needs_an_id(small, by_admin):
    with pytest.raises(Conflict, match="give it an id"):
        editing.add_concept(*by_admin, Side.SOURCE, "fever")
    with pytest.raises(Conflict, match="has the id"):
        editing.add_concept(*by_admin, Side.SOURCE, "rash", "S1")
    editing.add_concept(*by_admin, Side.SOURCE, "fever", "S9")
    assert small.terms("source", "fever") == ["fever", "fever"]


def test_adding_a_typed_translation_as_a_concept_does_not_double_it(small, by_admin):
    decision = small.decide("fever", "accept", "hyperthermie")
    added = editing.add_concept(*by_admin, Side.TARGET, "hyperthermie", "T1", "Chaleur.")
    assert (added, added.own_id, added.definition) == (small.target("hyperthermie").concept, "T1", "Chaleur.")
    assert (small.terms("target", "hyper"), small.translations("fever")) == (["hyperthermie"],) * 2
    small.undo(decision)
    assert small.terms("target", "hyper") == ["hyperthermie"]


def test_a_form_is_saved_whole_and_never_over_an_edit_that_it_did_not_show(small):
    fever, seen = small.concept("fever"), small.project.revision
    small.revise(fever, spellings={fever.terms[0].id: "pyrexia"}, definition="Heat.", new_synonym="ague")
    assert (fever.label, fever.definition, fever.synonyms) == ("pyrexia", "Heat.", ["ague"])
    assert len({change.revision for change in small.timeline("S1") if change.kind == "edit"}) == 1
    with pytest.raises(Outdated):
        small.revise(fever, definition="", version=seen)
    with pytest.raises(Conflict, match="already has the term"):
        small.revise(fever, definition="Cold.", new_synonym="ague")
    small.session.rollback()
    assert fever.definition == "Heat."


def test_either_side_is_searched_by_the_other_by_ids_and_by_near_matches(small):
    small.load("source", "id,term\nHP:0001945,chills\n")
    small.decide("fever", "accept", "fièvre")
    small.decide("acute bronchitis", "broader", "rhume")
    assert [small.terms("source", search) for search in ("1945", "hp:0001", "rhum")] == [
        ["chills"],
        ["chills"],
        ["acute bronchitis"],
    ]
    assert [small.terms("target", search) for search in ("FEVER", "acute")] == [["fièvre"], ["rhume"]]
    assert small.terms("target", small.target("toux").concept.public_id) == ["toux"]


def test_the_target_side_is_filtered_by_the_state_of_its_pairs(small):
    small.decide("fever", "accept", "fièvre", voice=Voice.RULING)
    small.decide("fever", "reject", "fièvre", by=small.annotator)
    small.decide("cough", "accept", "toux")
    small.decide("S3", "close", "froid")
    small.decide("S4", "reject", "rhume")
    shown = {show: small.terms("target", show=show) for show in Show}
    assert shown[Show.TRANSLATED] == ["fièvre", "toux"]
    assert (shown[Show.NEAR_MATCH], shown[Show.IN_REVIEW], shown[Show.NO_MATCH]) == (
        ["froid"],
        ["fièvre"],
        [],
    )
    assert shown[Show.OPEN] == ["bronchiolite aiguë", "bronchite aiguë", "pyrexie", "rhume"]
    assert small.terms("source", show=Show.IN_REVIEW) == ["fever"]


def test_deleting_a_project_leaves_only_the_people(small):
    small.train()
    small.undo(small.decide("fever", "accept", "typed"))
    projects.remove(small.session, small.project)
    filled = [
        table.name for table in Base.metadata.sorted_tables if small.session.execute(table.select()).first()
    ]
    assert filled == ["users"]
