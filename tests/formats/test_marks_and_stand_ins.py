"""Bans, languages and missing ids, in the roundabout ways in which people write them."""

import pytest

from termloom.formats import ChoiceNeeded
from tests.formats.workbooks import xlsx

BANNED = "gift = !Gift; pump = Pumpe"


@pytest.mark.parametrize(
    ("name", "ban", "other"),
    [
        ("Use", "no", "yes"),
        ("Usage", "never", "always"),
        ("Type", "blacklist", "whitelist"),
        ("Deprecated", "2020-01-01", ""),
        ("Retired date", "2020-01-01", ""),
        ("replaced_by", "X:7", ""),
        ("invalid_reason", "D", ""),
        ("Zabroniony", "PRAWDA", "FAŁSZ"),
        ("Termine vietato", "sì", "no"),
    ],
)
def test_a_ban_is_understood(summary, name, ban, other):
    assert summary(f"en,de,{name}\ngift,Gift,{ban}\npump,Pumpe,{other}", "en de") == BANNED


@pytest.mark.parametrize(
    ("name", "mark", "other"), [("Forbidden", "✗", ""), ("isForbidden", "T", "F"), ("Flag", "x", "")]
)
def test_an_unknown_sign_is_asked_about_and_is_never_a_term(summary, name, mark, other):
    with pytest.raises(ChoiceNeeded, match=f"What does “{mark}” mean"):
        summary(f"en,de,{name}\ngift,Gift,{mark}\npump,Pumpe,{other}", "en de")


def test_one_answer_settles_a_column_of_notes(summary):
    content = "en;de;Note\ngift;Gift;Do not use, a false friend.\npump;Pumpe;See the manual"
    with pytest.raises(ChoiceNeeded, match="Does it give the status") as asked:
        summary(content, "en de")
    assert summary(content, "en de", **asked.value.question.answers[0].choices) == BANNED


@pytest.mark.parametrize(
    ("name", "text"),
    [("Note", "Avoid: Gift"), ("Note", "Do not use Gift."), ("Example", "Wrong. It was a gift.")],
)
def test_a_note_on_something_else_is_no_ban(summary, name, text):
    assert summary(f"en,de,{name}\ngift,Geschenk,{text}", "en de") == "gift = Geschenk"


@pytest.mark.parametrize("stand_in", ["new", "0"])
@pytest.mark.parametrize(("header", "languages"), [("concept id,en,de", "en de"), ("id,term,note", "en")])
def test_a_stand_in_for_an_id_joins_no_rows_unasked(summary, stand_in, header, languages):
    rows = "".join(f"{n},term {n},Wort {n}\n" for n in range(1, 2100))
    with pytest.raises(ChoiceNeeded, match=f"gives the id “{stand_in}” to both"):
        summary(f"{header}\n{rows}{stand_in},valve,Ventil\n{stand_in},pump,Pumpe", languages)


def test_a_placeholder_is_no_term_that_two_rows_share(summary):
    with pytest.raises(ChoiceNeeded, match="one concept"):
        summary("id,en,de,fr\n1,valve,Ventil,-\n1,pump,Pumpe,-", "en de")


def termbase(*entries):
    def entry(english, german, fields):
        return (
            f'<termEntry id="c1"><langSet xml:lang="en"><tig><term>{english}</term></tig></langSet>'
            f'<langSet xml:lang="de"><tig><term>{german}</term>{fields}</tig></langSet></termEntry>'
        )

    return f"<martif><text><body>{''.join(entry(*each) for each in entries)}</body></text></martif>"


def test_two_entries_of_a_termbase_stay_apart_under_one_id(summary):
    content = termbase(("valve", "Ventil", ""), ("pump", "Pumpe", ""))
    assert summary(content, "en de") == "c1: valve = Ventil; pump = Pumpe"


@pytest.mark.parametrize(
    ("name", "value", "sign"), [("x-forbidden", "true", "!"), ("use", "no", "!"), ("Freigabe", "nein", "?")]
)
def test_a_termbases_own_flags(summary, name, value, sign):
    content = termbase(("gift", "Gift", f'<termNote type="{name}">{value}</termNote>'))
    assert summary(content, "en de") == f"c1: gift = {sign}Gift"


@pytest.mark.parametrize("pattern", ["{}>{}", "{}-{}", "{} → {}"])
def test_a_pair_of_languages_on_each_row(summary, pattern):
    rows = [("valve", "Ventil", "en", "de"), ("valve", "klep", "en", "nl"), ("Pumpe", "pump", "de", "en")]
    lines = "".join(f"{one},{other},{pattern.format(*languages)}\n" for one, other, *languages in rows)
    assert summary(f"Term,Translation,Direction\n{lines}", "en de") == "valve = Ventil; valve =; pump = Pumpe"


@pytest.mark.parametrize("header", ["Ausgangstext,Zieltext", "Headword,Equivalent", "Column1,Column2"])
def test_an_unknown_header_above_capitalised_terms_is_asked_about(summary, header):
    with pytest.raises(ChoiceNeeded, match="a header"):
        summary(f"{header}\nValve,Ventil\nPump,Pumpe", "en de")


def test_a_term_that_sounds_like_a_heading_is_a_term(summary):
    assert (
        summary("Target organ,Zielorgan\nValve,Ventil", "en de") == "Target organ = Zielorgan; Valve = Ventil"
    )


def test_a_column_of_approved_translations_is_not_passed_over(summary):
    content = "English,German,Approved translation\ngift,Gift,Geschenk"
    with pytest.raises(ChoiceNeeded, match="Which column") as asked:
        summary(content, "en de")
    readings = [summary(content, "en de", **each.choices) for each in asked.value.question.answers]
    assert readings == ["gift = Gift", "gift = Geschenk"]


def test_synonyms_that_only_look_foreign_are_no_translations(summary):
    content = "source,target,synonyms\nheart attack,infarto,MI\nsinus,seno,sinus venosus"
    assert summary(content, "en es") == "heart attack, MI = infarto; sinus, sinus venosus = seno"


def test_the_dates_of_a_review_are_no_statuses(summary):
    assert summary("en,de,Reviewed\npump,Pumpe,2020-01-01", "en de") == "pump = Pumpe"


def test_a_sheet_of_forbidden_terms_is_not_read_as_the_glossary(summary):
    wrong, right = ([["en", "de"], ["gift", word]] for word in ("Gift", "Geschenk"))
    assert summary(xlsx(Forbidden=wrong, Approved=right), "en de") == "gift = Geschenk"
    with pytest.raises(ChoiceNeeded, match="not approved"):
        summary(xlsx(Forbidden=wrong), "en de")


def test_a_lone_sheet_in_another_language_is_asked_about(summary):
    rows = [["Term", "Translation"], ["flood", "Flut"]]
    assert summary(xlsx(IT=rows), "en de") == summary(xlsx(German=rows), "en de") == "flood = Flut"
    with pytest.raises(ChoiceNeeded, match="Choose the sheet"):
        summary(xlsx(German=rows), "en pl")


@pytest.mark.parametrize("text", ["à traduire", "TODO: ask", "[translate]", "pending", "NULL", "/"])
def test_more_ways_to_leave_a_translation_open(summary, text):
    assert summary(f"en,fr\nvalve,{text}\npump,pompe", "en fr") == "valve =; pump = pompe"


def test_a_word_for_a_gap_is_a_term_where_it_translates_one(summary):
    assert summary("en,de\nnull value,NULL\nabsent,fehlt", "en de") == "null value = NULL; absent = fehlt"
    assert summary("de,en\nausstehend,pending", "de en") == "ausstehend = pending"
    assert summary("en,de\nvalve,fehlt\npump,fehlt", "en de") == "valve =; pump ="


def test_russian_in_the_code_page_of_dos_is_not_garbled(summary):
    with pytest.raises(ChoiceNeeded, match="choose its encoding"):
        summary("en;ru\npressure;давление".encode("cp866"), "en ru")
