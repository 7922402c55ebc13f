"""Create and find projects."""

import re
from collections.abc import Sequence

from anyascii import anyascii
from sqlalchemy import Select, bindparam, func, select
from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import Session

from termloom.errors import Conflict, InvalidInput, NotFound
from termloom.formats import clean_term, language_name, language_tag
from termloom.store import Lexicon, Project

MAX_SLUG_LENGTH = 60

_NAMED = select(Project).filter_by(slug=bindparam("slug"))


def create(session: Session, slug: str, languages: Sequence[str], name: str | None = None) -> Project:
    project = insert(session, slug, languages, name)
    session.commit()
    return project


def insert(
    session: Session,
    slug: str,
    languages: Sequence[str],
    name: str | None,
    source_lexicon_id: int | None = None,
) -> Project:
    """With a new source lexicon, unless one is given. The caller commits."""
    if not re.fullmatch(r"[a-z0-9][a-z0-9._-]*", slug) or len(slug) > MAX_SLUG_LENGTH:
        raise InvalidInput(
            f"A project's short name has up to {MAX_SLUG_LENGTH} lower-case letters, digits, dots, "
            "dashes and underscores, and starts with a letter or digit, like “hpo-fr”."
        )
    source, target = map(language_tag, languages)
    if source == target:
        raise InvalidInput(f"Both languages are {language_name(source)}. Choose two different ones.")
    project = Project(
        slug=slug, name=clean_term(name or "") or slug, source_language=source, target_language=target
    )
    project.source_lexicon_id = source_lexicon_id or _new_lexicon(session, source)
    project.target_lexicon_id = _new_lexicon(session, target)
    session.add(project)
    try:
        session.flush()
    except IntegrityError:
        session.rollback()
        raise Conflict(f"There is already a project called “{slug}”.") from None
    return project


def _new_lexicon(session: Session, language: str) -> int:
    session.add(lexicon := Lexicon(language=language))
    session.flush()
    return lexicon.id


def free_slug(session: Session, name: str) -> str:
    stem = "-".join(re.findall(r"[a-z0-9]+", anyascii(name).lower()))[: MAX_SLUG_LENGTH - 6] or "project"
    used = set(session.scalars(select(Project.slug).where(Project.slug.startswith(stem))))
    slugs = [stem, *(f"{stem}-{number}" for number in range(2, len(used) + 2))]
    return next(slug for slug in slugs if slug not in used)


def named(session: Session, slug: str) -> Project:
    if project := find(session, slug):
        return project
    raise NotFound(f"There is no project called “{slug}”.")


def find(session: Session, slug: str) -> Project | None:
    return session.scalar(_NAMED, {"slug": clean_term(slug)})


def listing() -> Select[Project]:
    return select(Project).order_by(Project.archived, func.lower(Project.name), Project.id)
