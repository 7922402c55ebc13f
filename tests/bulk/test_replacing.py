import pytest

from termloom.bulk.changes.replacing import Replacement


@pytest.mark.parametrize(
    ("old", "new", "options", "text", "expected"),
    [
        ("oeil", "œil", {}, "Oeil, oeil et OEIL", "Œil, œil et ŒIL"),
        ("oeil", "œil", {"match_case": True}, "Oeil, oeil", "Oeil, œil"),
        ("adn", "ADN", {}, "Adn et adn", "ADN et ADN"),
        ("os", "bone", {"whole_words": True}, "l'os du dos", "l'bone du dos"),
        ("type 1", "type I", {"whole_words": True}, "type 1 ou type 12", "type I ou type 12"),
        ("癌", "がん", {"whole_words": True}, "肺癌", "肺がん"),
        (" (SAI)", "", {}, "toux (SAI) sèche", "toux sèche"),
        (".", r"\1", {}, "a.b", r"a\1b"),
        ("e\u0301", "è", {}, "fiévre", "fièvre"),
    ],
)
def test_a_replacement_takes_its_texts_as_typed_and_follows_the_capitals(old, new, options, text, expected):
    assert Replacement([old], new, **options)(text) == expected
