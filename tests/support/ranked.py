"""A project with a live model's shortlists, written down in place of a training."""

from termloom.annotation.sheets import Marking, SheetMark
from termloom.bulk import accepting
from termloom.candidates.ranking import Ranked
from termloom.lexicon import lookup
from termloom.store import Job, JobKind, JobState, Origin, Shortlist, TrainedModel
from termloom.training import shortlists


def ranked(shop, text, score):
    """A text that the target lexicon lacks is taken for a draft."""
    term_id, origin = lookup.targets_by_spelling(shop.session, shop.project, [text]).get(
        text, (None, Origin.DRAFT)
    )
    return Ranked(text, score, origin, term_id)


def go_live(shop, first_choices, calibrated=True, **figures):
    """`first_choices` maps a source term or id to its top candidate and score."""
    job = Job(project_id=shop.project.id, kind=JobKind.TRAIN, state=JobState.DONE)
    model = TrainedModel(project_id=shop.project.id, job=job, method="default", seed_pairs=0, **figures)
    model.calibrated, model.understated = calibrated, False
    shop.session.add(model)
    shop.session.flush()
    for source, (target, score) in first_choices.items():
        concept = shop.concept(source)
        shortlist = Shortlist(model_id=model.id, concept_id=concept.id, source_text=concept.label, similar=[])
        shortlist.best_score, shortlist.candidates = score, [ranked(shop, target, score)]
        shop.session.add(shortlist)
    shop.session.flush()
    shop.project.live_model_id = model.id
    shortlists.adopt(shop.session, model)
    shop.session.commit()
    shop.session.expire_all()
    return model


def numbered(shop, count):
    """The terms “term N” with the ids SN, whose top candidates are “terme N”, the first one the surest."""
    shop.load("source", "id\tterm\n" + "".join(f"S{n}\tterm {n}\n" for n in range(count)))
    shop.load("target", "term\n" + "".join(f"terme {n}\n" for n in range(count)) + "autre\nencore\n")
    return go_live(shop, {f"S{n}": (f"terme {n}", round(0.99 - n / 1000, 3)) for n in range(count)})


def check_sample(shop, drawn, wrong=0):
    """Returns the checked pairs, the wrong ones first."""
    pairs = accepting.sample_of(shop.session, shop.project, drawn).unchecked
    marks = [SheetMark(each.concept_id, each.term_id, place >= wrong) for place, each in enumerate(pairs)]
    accepting.check(shop.session, shop.project, shop.admin, drawn, Marking(marks))
    return pairs
