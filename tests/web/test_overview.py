from termloom import projects
from termloom.training import schedule

PAGE = "/projects/med"


def test_the_overview_leads_from_an_empty_project_to_the_export(shop, client, client_of):
    def page(reader=client):
        return reader.get(PAGE).text

    projects.change(shop.session, shop.project, projects.Changes(method="spelling"))
    assert "Next: add the terms to translate" in page()
    assert "A manager can upload them" in page(client_of(shop.annotator))
    shop.load("source", "fever\ncough\ncold\n")
    assert "You can start at once, by typing" in page()
    shop.load("target-corpus", "Une toux sèche et une fièvre.", "notes.txt")
    assert "Next: extract the target terms" in page()
    assert "You can start at once, by typing" in page(client_of(shop.annotator))
    shop.load("seed", "source,target\nfever,fièvre\n")
    assert "Training a model" in page()
    shop.train()
    assert "2 terms to translate" in page()
    assert "Next: upload a target lexicon" not in page()
    shop.set(drafts=False)
    assert "Next: upload a target lexicon" in page()
    shop.train()
    shop.decide("cough", "accept", "toux")
    assert schedule.request(shop.session, shop.project, "on demand").is_update
    assert "1 term to translate" in page()
    unsure = shop.decide("cold", "unsure")
    assert "1 term to review" in page() and f'primary" href="{PAGE}/review/all"' in page()
    assert 'class="button primary" href="/projects/med/review' not in page(client_of(shop.annotator))
    shop.undo(unsure)
    shop.decide("cold", "accept", "rhume")
    assert "Every term is done" in page()
    assert "Next:" not in page()


def test_the_overview_says_why_a_training_failed(small, client):
    projects.change(small.session, small.project, projects.Changes(method="lsa"))
    small.train()
    assert "needs a corpus in each language" in client.get(PAGE).text
