import gzip

import pytest

from termloom.lexicon import corpora, extracted_terms, extraction
from termloom.store import ExtractionKind, Origin, Side
from termloom.store.paging import Window
from termloom_models.corpora import words

ENGLISH = "A cough keeps the child awake at night. Acute bronchitis brings a fever.\n" * 2
FRENCH = "La toux réveille l'enfant la nuit. Les sirops calmants aident, un sirop calmant suffit.\n" * 2
BRIDGE = "source,target\nchild,enfant\nnight,nuit\n"


@pytest.fixture
def with_text(small):
    small.load("source-corpus", ENGLISH)
    small.load("target-corpus", FRENCH)
    return small


def usage(shop, term):
    return corpora.usages(shop.session, shop.project, [term])[Side.SOURCE].get(term)


def test_the_same_text_again_adds_nothing(with_text):
    assert with_text.load("source-corpus", gzip.compress(ENGLISH.encode())).report["added"] == 0
    assert len(corpora.listing(with_text.session, with_text.project)) == 2


def test_a_swapped_bridge_is_refused(with_text):
    upload = with_text.load("bridge", "source,target\nenfant,child\nnuit,night\n")
    assert "swapped" in upload.job.error
    assert corpora.bridge(with_text.session, with_text.project) == []


def test_a_forbidden_word_makes_no_pair_of_a_bridge(with_text):
    with_text.load("bridge", "source,target,status\nchild,enfant,\nnight,nuit,\nnight,enfant,forbidden\n")
    assert list(map(tuple, corpora.bridge(with_text.session, with_text.project))) == [
        ("child", "enfant"),
        ("night", "nuit"),
    ]


def test_a_bridge_without_a_whole_pair_is_refused(with_text):
    assert "holds no pairs" in with_text.load("bridge", "source,target\nchild,\n").job.error


def test_each_side_follows_its_own_extraction(with_text):
    sides = ExtractionKind.SOURCE, ExtractionKind.TARGET
    jobs = [extraction.request(with_text.session, with_text.project, side) for side in sides]
    assert [extraction.latest_job(with_text.session, with_text.project, side) for side in sides] == jobs


def test_annotators_get_snippets_and_shared_words_until_the_corpus_is_removed(with_text):
    with_text.load("bridge", BRIDGE)
    assert with_text.train().error is None
    assert (usage(with_text, "cough").frequency, usage(with_text, "cold").frequency) == (2, 0)
    [toux] = [candidate for candidate in with_text.candidates("cough") if candidate.text == "toux"]
    assert ["child", "enfant"] in toux.context

    corpora.remove(
        with_text.session, with_text.project, corpora.listing(with_text.session, with_text.project)[0].id
    )
    assert usage(with_text, "cough") is None
    assert corpora.usages(with_text.session, with_text.project, ["toux"])[Side.TARGET]
    with_text.train()
    assert usage(with_text, "cough") is None


def test_retraining_does_not_read_the_text_again(with_text, monkeypatch):
    tokenised, tokens = [], words.tokens
    monkeypatch.setattr(
        words, "tokens", lambda text, language: tokenised.append(text) or tokens(text, language)
    )
    assert with_text.train().error is None
    assert 0 < max(map(len, tokenised)) < 30


def test_extracted_terms_join_the_lexicon_and_stay_marked(with_text):
    arguments = with_text.session, with_text.project, ExtractionKind.TARGET
    with_text.run(extraction.request(*arguments))
    proposals = {p.term: p for p in extracted_terms.page(*arguments, Window()).items}
    assert proposals["sirop calmant"].frequency == 4
    with_text.run(
        extracted_terms.add(
            *arguments, top=len(proposals), marks=extracted_terms.Marks(proposals.keys() - {"sirop calmant"})
        ).job
    )
    assert with_text.terms("target", "sirop") == ["sirop calmant"]
    assert (with_text.target("sirop calmant").origin, with_text.target("toux").origin) == (
        Origin.EXTRACTED,
        Origin.LEXICON,
    )
    assert extraction.request(*arguments) is None
