"""Count the keys that it takes in Chromium to finish a partly translated list that has no target lexicon.

python benchmarks/keystrokes.py TASK_FOLDER [--languages en fr] [--terms 1323] [--translated 750]

The terms are drawn from the folder's seed.tsv. The script knows the answers, and for each term takes the
cheapest of three ways: a candidate's digit, editing a candidate, or typing with the offered words. It uses
single keys only, no mouse and no search results. The model is not retrained, so it learns nothing on the way.
"""

import argparse
import io
import random
import shutil
import socket
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from difflib import SequenceMatcher
from functools import cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread

import uvicorn
from fastapi import FastAPI
from playwright.sync_api import Page, sync_playwright
from sqlalchemy import select
from sqlalchemy.orm import Session
from task_folder import read_rows

from termloom import projects
from termloom.accounts import credentials, users
from termloom.formats import clean_term, write_tsv
from termloom.imports import uploads
from termloom.imports.choices import ImportChoices
from termloom.jobs import running
from termloom.lexicon import lookup
from termloom.reports import typing_saved
from termloom.settings import Settings
from termloom.store import CredentialKind, Database, Decision, FileRole, Order, Project
from termloom.training import schedule
from termloom.training.serving import Suggester
from termloom.web.app import create_app
from termloom.web.pages.auth import LOGIN_COOKIE

# Each is a key's name, or a character to type.
Keys = list[str]
# The words that Tab would add to a text.
NextWords = Callable[[str], str]

CARD = """() => ({
  concept: Number(document.querySelector("#desk").dataset.concept),
  candidates: [...document.querySelectorAll(".choice:not([hidden])")].map(row => row.dataset.text),
  preselected: Boolean(document.querySelector(".choice.selected")),
})"""
OFFER = """() => {
  const list = document.querySelector("#next-words");
  return list.dataset.query === document.querySelector("#search").value && [list.firstChild?.dataset.append];
}"""


def typing_on(start: str, answer: str, next_words: NextWords, limit: int) -> Keys | None:
    """The keys from `start` to the answer, with Tab wherever it fits. None if they reach the limit."""
    keys: Keys = []
    while start != answer and len(keys) < limit:
        words = next_words(start)
        fits = len(words) > 1 and answer.startswith(start + words)
        keys.append("Tab" if fits else answer[len(start)])
        start += words if fits else answer[len(start)]
    return keys if len(keys) < limit else None


def mending(text: str, answer: str) -> Keys:
    """The keys that change each difference, from the last to the first. The caret starts at the end."""
    keys: Keys = []
    caret = len(text)
    for kind, start, end, new_start, new_end in reversed(SequenceMatcher(None, text, answer).get_opcodes()):
        if kind != "equal":
            from_here = ["ArrowLeft"] * (caret - end) + ["Backspace"] * (end - start)
            from_home = ["Home", *["ArrowRight"] * start, *["Delete"] * (end - start)]
            keys += [*min(from_here, from_home, key=len), *answer[new_start:new_end]]
            caret = start + new_end - new_start
    return keys


def cheapest(answer: str, candidates: Sequence[str], preselected: bool, next_words: NextWords) -> Keys:
    if answer in candidates:
        return [str(candidates.index(answer) + 1)]
    openings = {
        text: ["ArrowDown"] * (place + (place > 0 and not preselected)) + ["e"]
        for place, text in enumerate(candidates)
    }
    best = min([["/", *answer], *(keys + mending(text, answer) for text, keys in openings.items())], key=len)
    for text, opening in (openings | {"": ["/"]}).items():
        kept = next(text[:end] for end in range(len(text), -1, -1) if answer.startswith(text[:end]))
        keys = opening + ["Backspace"] * (len(text) - len(kept))
        if rest := typing_on(kept, answer, next_words, len(best) - len(keys)):
            best = keys + rest
    return [*best, "Enter"]


def press(page: Page, keys: Keys, next_words: NextWords) -> int:
    """Returns the number pressed. Where the page offers other words than planned, the script types them."""
    pressed = 0
    for key in keys:
        text = key if len(key) == 1 else ""
        if key == "Tab":
            planned = next_words(page.input_value("#search"))
            text = "" if page.wait_for_function(OFFER, polling=10).json_value() == [planned] else planned
        if text:
            page.keyboard.type(text)
        else:
            page.keyboard.press(key)
        pressed += len(text) or 1
    return pressed


def annotate(
    page: Page, session: Session, project: Project, answers: Mapping[str, str], suggester: Suggester
) -> None:
    terms: Counter[str] = Counter()
    keys_by_way: Counter[str] = Counter()
    unaided, done = 0, 0

    def offered(concept_id: int, text: str) -> str:
        offers = suggester.next_words(session, project, lookup.source(session, project, concept_id), text)
        return offers[0].words if offers else ""

    for number in range(1, len(answers) + 1):
        page.wait_for_selector(f"#desk[data-concept]:not([data-concept='{done}'])")
        card = page.evaluate(CARD)
        done = card["concept"]
        answer, next_words = (
            answers[lookup.source(session, project, done).label],
            cache(partial(offered, done)),
        )
        keys = cheapest(answer, card["candidates"], card["preselected"], next_words)
        way = "picked" if len(keys) == 1 else "typed" if keys[0] == "/" else "edited"
        page.wait_for_selector("#screen[data-ready]")
        terms[way] += 1
        keys_by_way[way] += press(page, keys, next_words)
        unaided += len(answer) + 1
        if number % 25 == 0 or number == len(answers):
            keystrokes = keys_by_way.total()
            print(
                f"{number} terms: {keystrokes / number:.1f} keys each against {unaided / number:.1f}, "
                f"{keystrokes / unaided:.1%}",
                flush=True,
            )
    page.wait_for_selector("#desk.empty")
    for way, count in terms.most_common():
        print(f"{way}: {count} terms, {keys_by_way[way] / count:.1f} keys each")


def prepare(
    database: Database,
    session: Session,
    languages: tuple[str, str],
    pairs: Sequence[tuple[str, str]],
    translated: int,
) -> Project:
    project = projects.create(session, "job", languages)
    projects.change(session, project, projects.Changes(queue_order=Order.FILE))
    files = {
        FileRole.SOURCE: write_tsv(["term"], [[source] for source, _ in pairs]),
        FileRole.SEED: write_tsv(["source", "target"], pairs[:translated]),
    }
    for role, lines in files.items():
        content = io.BytesIO("".join(lines).encode())
        upload = uploads.receive(session, project, role, f"{role}.tsv", content, ImportChoices())
        running.run(database, uploads.start(session, project, upload).id)
    session.expire_all()
    running.run(database, schedule.request(session, project, "the benchmark").id)
    session.expire_all()
    return project


@contextmanager
def logged_in_page(app: FastAPI, login: str) -> Iterator[Page]:
    server = uvicorn.Server(uvicorn.Config(app, log_level="warning"))
    with socket.create_server(("127.0.0.1", 0)) as listener, sync_playwright() as playwright:
        Thread(target=server.run, args=([listener],), daemon=True).start()
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        context = browser.new_context(base_url=url, bypass_csp=True)
        context.add_cookies([{"name": LOGIN_COOKIE, "value": login, "url": url}])
        context.set_default_timeout(120_000)
        try:
            yield context.new_page()
        finally:
            server.should_exit = True


def measure(folder: Path, languages: tuple[str, str], terms: int, translated: int) -> None:
    known = {clean_term(source): clean_term(target) for source, target, *_ in read_rows(folder / "seed.tsv")}
    pairs = random.Random(0).sample(sorted(known.items()), terms)
    answers = dict(pairs[translated:])
    with TemporaryDirectory() as data:
        settings = Settings(data_dir=Path(data), database_url=None)
        database = Database(settings)
        database.migrate()
        with database.session() as session:
            project = prepare(database, session, languages, pairs, translated)
            login = credentials.issue(
                session, CredentialKind.LOGIN, users.create(session, "script", None, is_admin=True)
            )
            app = create_app(settings, database)
            with logged_in_page(app, login) as page:
                page.goto("/projects/job/annotate")
                annotate(page, session, project, answers, app.state.suggester)
            session.commit()
            saved = {each.source_text: each.target_text for each in session.scalars(select(Decision))}
            assert saved == answers, "What was saved is not what the script meant."
            print(f"Characters not typed: {typing_saved.measure(session, project).share_saved:.1%}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Count the keys that a partly translated list takes.")
    parser.add_argument("task_folder", type=Path)
    parser.add_argument("--languages", nargs=2, default=["en", "fr"])
    parser.add_argument("--terms", type=int, default=1323)
    parser.add_argument("--translated", type=int, default=750)
    given = parser.parse_args()
    measure(given.task_folder, tuple(given.languages), given.terms, given.translated)
