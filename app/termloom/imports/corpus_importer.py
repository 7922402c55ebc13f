"""Import a corpus or a bridge dictionary. Each is processed here once, and stored in that form."""

import hashlib
import io
import json
from pathlib import Path

from sqlalchemy.orm import Session

from termloom import projects
from termloom.errors import InvalidInput, TooLarge
from termloom.formats.running_text import passages
from termloom.imports import staging
from termloom.imports.choices import ImportChoices
from termloom.imports.report import ImportReport
from termloom.lexicon import corpora
from termloom.store import FileRole, Import, Project, Side, files
from termloom.store.postgres import stop_reading
from termloom_models import TrainingError
from termloom_models.corpora.bridge import check_bridge
from termloom_models.corpora.corpus import Corpus
from termloom_models.model import Progress

MAX_WORDS = 30_000_000
MAX_BRIDGE_PAIRS = 1_000_000


def run(session: Session, project: Project, upload: Import, progress: Progress) -> None:
    """Leaves the last transaction open, for the caller to commit together with the job's end."""
    assert upload.file_id is not None
    report = ImportReport()
    if upload.role is FileRole.BRIDGE:
        content, size = _read_bridge(session, project, upload, report)
    else:
        with files.on_disk(session, upload.file_id) as path:
            stop_reading(session)
            content, size = _read_corpus(project, upload, path, progress)
    digest = hashlib.sha256(content).hexdigest()
    others = corpora.listing(session, project, upload.role)
    is_new = all(other.digest != digest for other in others)
    limit, unit = (MAX_BRIDGE_PAIRS, "pairs") if upload.role is FileRole.BRIDGE else (MAX_WORDS, "words")
    if is_new and size + sum(other.size for other in others) > limit:
        raise TooLarge(f"With this file the {upload.role} would pass the limit of {limit:,} {unit}.")
    file_id = files.save(session, project.id, io.BytesIO(content)) if is_new else None

    projects.lock_for_change(session, project)
    if file_id:
        corpora.add(session, project, upload, file_id, size, digest)
    report.added, report.already_there = (size, 0) if is_new else (0, size)
    upload.revision, upload.report = project.revision, report.model_dump(mode="json")


def _read_corpus(project: Project, upload: Import, path: Path, progress: Progress) -> tuple[bytes, int]:
    language, encoding = project.language(upload.role.side), upload.options.get("encoding")
    text = passages(path, upload.file_name, language, encoding, lambda done: progress(0.7 * done, "Reading"))
    corpus, file = Corpus.of(language, text), io.BytesIO()
    if not corpus.word_count:
        raise InvalidInput(f"{upload.file_name} holds no words.")
    progress(0.8, "Counting contexts")
    corpus.save(file)
    return file.getvalue(), corpus.word_count


def _read_bridge(
    session: Session, project: Project, upload: Import, report: ImportReport
) -> tuple[bytes, int]:
    pairs = set()
    for entry in staging.reading_of(session, project, upload, ImportChoices(**upload.options)).entries():
        sources, targets = (
            [term for term in entry.terms_in(language) if term.status != "deprecated"]
            for language in project.languages
        )
        if not (sources and targets):
            report.skip(entry, "it has an allowed word in only one language")
        pairs |= {(source.text, target.text) for source in sources for target in targets}
        if len(pairs) > MAX_BRIDGE_PAIRS:
            break
    if not pairs:
        raise InvalidInput(f"{upload.file_name} holds no pairs. Each row needs a word in both languages.")
    source, target = (corpora.corpus(session, project, side) for side in Side)
    if source and target:
        try:
            check_bridge(list(pairs), (source, target))
        except TrainingError as error:
            raise InvalidInput(str(error)) from error
    return json.dumps(sorted(pairs)).encode(), len(pairs)
