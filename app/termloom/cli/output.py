"""Write a command's output file whole, or not at all."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from termloom.errors import InvalidInput


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A draft that takes the file's place only once it is whole. Links and permissions stay."""
    if path.exists() and not path.is_file():
        yield path
        return
    file = path.resolve()
    if not file.parent.is_dir():
        raise InvalidInput(f"The folder {file.parent} does not exist.")
    draft = file.with_name(f".{file.name}.partial")
    try:
        if file.exists():
            draft.touch()
            shutil.copymode(file, draft)
        yield draft
        draft.replace(file)
    finally:
        draft.unlink(missing_ok=True)
