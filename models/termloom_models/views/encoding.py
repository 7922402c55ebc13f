"""Embed terms with a sentence-transformers model, and remember the results."""

import hashlib
import os
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import lru_cache
from pathlib import Path
from threading import Lock
from typing import Any

import numpy as np
from numpy.typing import NDArray

from termloom_models.errors import EncoderError

# A vector's direction, scaled to fill a byte per value. That changes a cosine by about 0.001.
Codes = NDArray[np.int8]

CACHE_VARIABLE = "TERMLOOM_EMBEDDINGS_DIR"
TERMS_PER_STEP = 512

# A model's tokenizer cannot serve two threads at once.
_in_use = Lock()


def embed(encoder: str, terms: Sequence[str]) -> Codes:
    """The terms' codes, (terms, dimensions), without the cache."""
    with _in_use:
        vectors = _load(encoder).encode(list(terms), batch_size=64, show_progress_bar=False)
    largest = np.maximum(np.abs(vectors).max(axis=1, keepdims=True), 1e-12)
    codes: Codes = np.rint(vectors * (127 / largest)).astype(np.int8)
    return codes


def embed_lexicon(encoder: str, terms: Sequence[str], progress: Callable[[int, int], None]) -> Codes:
    """Like `embed`, but only terms that this encoder has never seen cost any time.

    `progress` gets how many of those are done, and how many there are. An interrupted call keeps its work.
    """
    with open_cache(encoder) as cache:
        look_up = "SELECT code FROM embeddings WHERE term = ?"
        codes = {term: row[0] for term in terms if (row := cache.execute(look_up, [term]).fetchone())}
        # By length, so that a batch needs little padding.
        new = sorted(set(terms) - codes.keys(), key=lambda term: (len(term), term))
        for start in range(0, len(new), TERMS_PER_STEP):
            progress(start, len(new))
            step = new[start : start + TERMS_PER_STEP]
            fresh = {term: code.tobytes() for term, code in zip(step, embed(encoder, step), strict=True)}
            with cache:
                cache.executemany("INSERT OR REPLACE INTO embeddings VALUES (?, ?)", fresh.items())
            codes |= fresh
    return np.frombuffer(b"".join(codes[term] for term in terms), np.int8).reshape(len(terms), -1)


@contextmanager
def open_cache(encoder: str) -> Iterator[sqlite3.Connection]:
    folder = Path(os.environ.get(CACHE_VARIABLE) or Path.home() / ".cache" / "termloom")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(folder / f"{_fingerprint(encoder)}.embeddings", timeout=60)) as cache:
            cache.execute("CREATE TABLE IF NOT EXISTS embeddings (term TEXT PRIMARY KEY, code BLOB NOT NULL)")
            yield cache
    except (OSError, sqlite3.Error) as error:
        raise EncoderError(
            f"The embeddings in {folder} cannot be used ({error}). "
            f"Empty that folder, or set {CACHE_VARIABLE} to one that can be written."
        ) from error


def _fingerprint(encoder: str) -> str:
    """A folder's model can be trained further in place, so the dates of its files are part of its name."""
    parts: list[object] = [encoder]
    if os.path.isdir(encoder):  # noqa: PTH112 - Path.is_dir fails on a long name
        folder = Path(encoder)
        files = (file for file in [*folder.glob("*"), *folder.glob("*/*")] if file.is_file())
        parts = [folder.resolve(), *sorted(file.stat().st_mtime_ns for file in files)]
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


def _load(encoder: str) -> Any:
    return _load_version(encoder, _fingerprint(encoder))


@lru_cache(maxsize=1)
def _load_version(encoder: str, _version: str) -> Any:
    try:
        from sentence_transformers import SentenceTransformer
    except ImportError as error:
        raise EncoderError(
            "An encoder needs the package sentence-transformers, which is not installed. In Termloom's "
            "folder, run: .venv/bin/pip install -e '.[encoder]'. Or train without an encoder."
        ) from error
    try:
        return SentenceTransformer(encoder)
    # The hub, its HTTP client and each kind of weight file have exceptions of their own.
    except Exception as error:
        cause = str(error).strip().partition("\n")[0][:200]
        raise EncoderError(
            f"The encoder “{encoder}” cannot be loaded ({cause}). Check its name on huggingface.co and this "
            "machine's connection, or download the model elsewhere and give its folder."
        ) from error
