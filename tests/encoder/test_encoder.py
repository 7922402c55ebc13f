"""With a real multilingual model. Run by `make test-encoder`."""

import io

import pytest
from sentence_transformers import SentenceTransformer

from termloom import projects
from termloom.folders import SAMPLE
from termloom.training.serving import Query
from termloom_models import EncoderError, Method, Task, fit, load
from termloom_models.views import encoding
from tests.support.workshop import sample_answers, table

ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
TASK = Task(("en", "fr"), ["headache", "skin", "heart"], ["peau", "mal de tête", "cœur", "jambe"])


@pytest.fixture(autouse=True)
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv(encoding.CACHE_VARIABLE, str(tmp_path / "embeddings"))


@pytest.mark.parametrize("name", ["encoder", "default"])
def test_it_finds_what_spelling_cannot_and_survives_saving(name):
    model, file = fit(TASK, method=Method(name, ENCODER)), io.BytesIO()
    terms = ["headache", "heart", "human skin"]
    assert [ranking[0].term for ranking in model.suggest(terms, 1)] == ["mal de tête", "cœur", "peau"]
    model.save(file)
    file.seek(0)
    assert load(file).suggest(terms, 5) == model.suggest(terms, 5)


def test_the_baseline_scores_are_the_encoders_own_cosines():
    [ranking] = fit(TASK, method=Method("encoder", ENCODER)).suggest(["breast"], 5)
    vectors = SentenceTransformer(ENCODER).encode(
        ["breast", *(c.term for c in ranking)], normalize_embeddings=True
    )
    assert [candidate.score for candidate in ranking] == pytest.approx(vectors[1:] @ vectors[0], abs=0.005)


def test_as_a_view_it_improves_the_default_method():
    def column(name, *fields):
        return [tuple(row[f] for f in fields) for row in table((SAMPLE / name).read_text("utf-8"))]

    sources, targets = ([term for (term,) in column(name, "term")] for name in ("source.tsv", "target.tsv"))
    task = Task(("en", "fr"), sources, targets, column("seed.tsv", "source", "target"))
    answers = sample_answers()

    def right_first(encoder):
        rankings = fit(task, method=Method(encoder=encoder)).suggest(list(answers), 1)
        return sum(
            ranking[0].term == answer for ranking, answer in zip(rankings, answers.values(), strict=True)
        )

    assert right_first(ENCODER) >= right_first(None) + 5


def test_only_new_terms_are_embedded():
    counts = []
    first = encoding.embed_lexicon(ENCODER, ["skin", "blood"], lambda _, new: counts.append(new))
    second = encoding.embed_lexicon(ENCODER, ["blood", "bone", "skin"], lambda _, new: counts.append(new))
    assert counts == [2, 1]
    assert (second[[2, 0]] == first).all()


def test_a_folder_without_a_model_gets_advice(tmp_path):
    with pytest.raises(EncoderError, match="give its folder"):
        fit(TASK, method=Method(encoder=str(tmp_path)))


def test_it_is_a_project_setting(small):
    projects.change(small.session, small.project, projects.Changes(encoder=ENCODER))
    assert ENCODER in small.train().model.method
    [offer] = small.suggester.suggest(small.session, small.project, [Query("high fever")], 1)
    assert offer[0].text == "fièvre"
