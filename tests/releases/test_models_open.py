"""The model files of each release load, and rank as they did. `keep_models.py` made them."""

import json
from pathlib import Path

import pytest

from termloom_models import load

FILES = sorted(Path(__file__).parent.glob("*/models/*.npz"))


@pytest.mark.parametrize("file", FILES, ids=lambda file: f"{file.parents[1].name}-{file.stem}")
def test_a_released_model_ranks_as_it_did(file):
    rankings = json.loads(file.with_name("rankings.json").read_text("utf-8"))[file.stem]
    for then, now in zip(rankings.values(), load(file).suggest(list(rankings), 3), strict=True):
        assert [candidate.term for candidate in now] == [term for term, _ in then]
        assert [candidate.score for candidate in now] == pytest.approx([s for _, s in then], abs=1e-3)
