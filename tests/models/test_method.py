from typing import get_args

import pytest

from termloom_models import Method, TrainingError
from termloom_models.method import METHOD_LABELS, METHODS, OPTIONS


def literal_values(annotation):
    parts = get_args(annotation)
    return {value for part in parts for value in get_args(part) or [None if part is type(None) else part]}


@pytest.mark.parametrize("option", OPTIONS, ids=lambda option: option.name)
def test_an_option_offers_exactly_what_its_type_allows(option):
    assert set(option.kinds) <= set(METHODS)
    if option.choices:
        assert set(option.choices) == ({True, False} if option.type is bool else literal_values(option.type))
    for value in option.choices or option.bounds or ():
        assert getattr(Method(**{option.name: value}), option.name) == value


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"name": "lsa+magic"}, 'no method "lsa\\+magic"'),
        ({"reduction": "pca"}, 'no reduction "pca". Choose from: pvp, svd'),
        ({"window": 8}, "Window must be from 3 to 51, in steps of 2"),
        ({"dimensions": 0}, "Dimensions must be from 1 to 2,000."),
    ],
)
def test_a_wrong_value_is_refused_with_the_right_ones(options, message):
    with pytest.raises(TrainingError, match=message):
        Method(**options)


def test_only_the_default_method_gives_probabilities():
    assert [name for name in METHOD_LABELS if Method(name, "encoder").gives_probabilities] == ["default"]
