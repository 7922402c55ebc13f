"""Read from a project what a model is to learn from."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from sqlalchemy import Row, func, select
from sqlalchemy.orm import Session

from termloom.candidates import drafts
from termloom.candidates.providers import questions
from termloom.lexicon import corpora, lookup, other_languages
from termloom.store import Concept, FileRole, ImportedPair, Origin, Pair, Project, Side, State, Status, Term
from termloom_models.corpora.corpus import Corpus
from termloom_models.task import Task

# With fewer pairs, a ranker does not learn that a target which is taken is seldom right again.
FEWEST_TO_RANK_TAKEN = 50


@dataclass(frozen=True)
class Text:
    edition: str
    corpus: Corpus | None


@dataclass(frozen=True)
class Snapshot:
    task: Task
    # Spellings by concept id.
    open_terms: dict[int, str]
    unmatched_terms: dict[int, str]
    translated_terms: dict[int, str]
    # By spelling, the id and origin of the target lexicon's term.
    target_terms: dict[str, tuple[int, Origin]]
    # By concept id. The model ranks them like terms, and each is then offered for its own concept alone.
    drafts: dict[int, list[str]]
    texts: dict[Side, Text]
    memory_edition: str
    # For each spelling with a seed pair, its concept's id. Of homonyms, one stands for all.
    seed_concepts: dict[str, int]
    # The seed pairs in the order of their files' rows, and then those that people decided.
    seeds_as_listed: list[tuple[str, str]]

    @property
    def ranked_terms(self) -> dict[int, str]:
        return self.open_terms | self.unmatched_terms

    @property
    def task_for_drafts(self) -> Task:
        """While the only targets are the first few translations, ranking them would crowd out the rest."""
        seeds = self.task.seeds
        has_only_taken = {target for _, target in seeds} >= set(self.task.targets)
        return (
            replace(self.task, targets=[])
            if has_only_taken and len(seeds) < FEWEST_TO_RANK_TAKEN
            else self.task
        )


def take(session: Session, project: Project) -> Snapshot:
    labels: dict[int, str] = {}
    states: dict[int, State] = {}
    synonyms: dict[int, list[str]] = defaultdict(list)
    columns = Concept.id, Status.state, Term.text, Term.preferred
    sources = lookup.columns_in_use(project, Side.SOURCE, *columns).order_by(Term.id)
    sources = sources.join(Status, (Status.concept_id == Concept.id) & (Status.project_id == project.id))
    for concept_id, state, text, preferred in session.execute(sources):
        if preferred:
            labels[concept_id], states[concept_id] = text, state
        else:
            synonyms[concept_id].append(text)

    target_terms = lookup.targets_by_spelling(session, project)
    drafted = {c: texts for c, texts in drafts.of(session, project).items() if c in labels}

    all_pairs = [pair for pair in _pairs(session, project) if pair.concept_id in labels]
    pairs = [pair for pair in all_pairs if not pair.bulk]
    decided = [pair for pair in pairs if pair.approved and pair.decision_id]
    # A file's draft was among the model's targets, although accepting it makes a typed term.
    found = {
        pair.concept_id
        for pair in decided
        if pair.origin is not Origin.TYPED or pair.text in drafted.get(pair.concept_id, ())
    }
    unmatched = {c: text for c, text in labels.items() if states[c] in (State.NO_MATCH, State.NEAR_MATCH)}
    missing = {pair.concept_id for pair in decided} | unmatched.keys()
    # The model knows spellings, not concepts: a target rejected for one homonym may suit the other.
    homonyms = {text for text, count in Counter(labels.values()).items() if count > 1}
    rejected = [(labels[pair.concept_id], pair.text) for pair in pairs if not pair.approved]
    texts = {
        s: Text(corpora.edition(session, project, FileRole.corpus_of(s)), corpora.corpus(session, project, s))
        for s in Side
    }
    source_corpus, target_corpus = (text.corpus for text in texts.values())
    memory_edition = corpora.edition(session, project, FileRole.MEMORY)
    task = Task(
        memory=corpora.memory(session, project),
        corpora=(source_corpus, target_corpus) if source_corpus and target_corpus else None,
        bridge=corpora.bridge(session, project),
        languages=project.languages,
        sources=list(labels.values()),
        targets=list(dict.fromkeys([*target_terms, *(text for texts in drafted.values() for text in texts)])),
        seeds=[(labels[pair.concept_id], pair.text) for pair in pairs if pair.approved],
        rejected=[(source, target) for source, target in rejected if source not in homonyms],
        taken=[(labels[pair.concept_id], pair.text) for pair in all_pairs if pair.bulk],
        answered=[labels[concept_id] for concept_id in sorted(found)],
        unanswerable=[labels[concept_id] for concept_id in sorted(missing - found)],
        synonyms={labels[c]: terms for c, terms in synonyms.items() if c in labels},
        other_languages=other_languages.for_training(
            session, project, {c: text for c, text in labels.items() if text not in homonyms}
        ),
        outside_drafts=questions.drafts_by_engine(session, project),
    )
    places = _places_in_files(session, project)
    listed = sorted(pairs, key=lambda pair: places.get(pair.concept_id, math.inf))
    return Snapshot(
        task,
        open_terms={c: text for c, text in labels.items() if states[c] in (State.OPEN, State.IN_REVIEW)},
        unmatched_terms=unmatched,
        translated_terms={c: text for c, text in labels.items() if states[c] is State.TRANSLATED},
        target_terms=target_terms,
        drafts=drafted,
        texts=texts,
        memory_edition=memory_edition,
        seed_concepts={
            labels[c]: c for c in sorted({p.concept_id for p in pairs if p.approved}, reverse=True)
        },
        seeds_as_listed=[(labels[pair.concept_id], pair.text) for pair in listed if pair.approved],
    )


def _places_in_files(session: Session, project: Project) -> dict[int, int]:
    """By concept id, a number that grows with the last row that gave it a translation."""
    last_rows = select(ImportedPair.concept_id, func.max(ImportedPair.id)).filter_by(project_id=project.id)
    return dict(session.execute(last_rows.group_by(ImportedPair.concept_id)).all())


def _pairs(session: Session, project: Project) -> Sequence[Row[int, bool, bool, int | None, str, Origin]]:
    return session.execute(
        select(Pair.concept_id, Pair.approved, Pair.bulk, Pair.decision_id, Term.text, Term.origin)
        .join(Term)
        .where(Pair.project_id == project.id, Pair.approved | Pair.rejected)
        .order_by(Pair.decision_id.nulls_first(), Pair.concept_id, Pair.place)
    ).all()
