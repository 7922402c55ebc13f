import pytest

from termloom_models.shifted_rows import find_shift
from tests.models.invented import CYRILLIC, HAN, invent_pairs

COGNATES = invent_pairs(CYRILLIC, cognates=True)
STRANGERS = invent_pairs(HAN, joiner="", count=1000)


@pytest.mark.parametrize("pairs", [COGNATES, STRANGERS], ids=["alike", "only lengths"])
@pytest.mark.parametrize("offset", [1, -1])
def test_a_cell_that_was_added_or_deleted_is_found(pairs, offset):
    sources, targets = map(list, zip(*pairs, strict=True))
    targets[100:101] = ["x", targets[100]] if offset == 1 else []
    shift = find_shift(list(zip(sources, targets, strict=False)))
    assert shift.offset == offset
    assert shift.first == pytest.approx(100, abs=15)
    assert shift.last == pytest.approx(len(pairs), abs=15)


@pytest.mark.parametrize("pairs", [COGNATES, sorted(COGNATES), STRANGERS, COGNATES[:2], [], [("", "")] * 50])
def test_a_sound_list_raises_no_alarm(pairs):
    assert find_shift(pairs) is None
