"""The model file: one .npz of plain arrays and a JSON manifest. Nothing in it is ever executed."""

import io
import json
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

import numpy as np

from termloom_models.errors import ModelFormatError
from termloom_models.numerics.arrays import Arrays, Ints

# Raise this with any change to what is stored, or to the pieces and features that it refers to.
FORMAT_VERSION = 3
# Release 0.1.0 wrote format 2, which differs only in lacking some entries.
READABLE_VERSIONS = (2, 3)

File = str | Path | IO[bytes]
Manifest = dict[str, Any]
DAMAGED = "The model file is damaged, or is not a Termloom model. Train the model again."


def packed(value: object) -> Ints:
    """JSON values as an array of bytes."""
    return np.frombuffer(json.dumps(value).encode(), np.uint8)


def unpacked(array: Ints) -> Any:
    return json.loads(array.tobytes())


def write(file: File, manifest: Manifest, arrays: Arrays) -> None:
    """Write the archive. It holds no dates, so equal models give equal bytes."""
    members = {"manifest": packed({"format": FORMAT_VERSION, **manifest}), **arrays}
    with zipfile.ZipFile(file, "w") as archive:
        for name, array in members.items():
            member = io.BytesIO()
            np.lib.format.write_array(member, array, allow_pickle=False)
            # Every update writes a file, and the higher levels take three times as long for a tenth less.
            archive.writestr(zipfile.ZipInfo(f"{name}.npy"), member.getbuffer(), zipfile.ZIP_DEFLATED, 1)


@contextmanager
def reading() -> Iterator[None]:
    """Around making a model or a part of one from what a file held."""
    try:
        yield
    except (LookupError, TypeError, ValueError) as error:
        raise ModelFormatError(DAMAGED) from error


def read(file: File) -> tuple[Manifest, Arrays]:
    try:
        with np.load(file, allow_pickle=False) as archive:
            arrays = dict(archive)
        manifest = unpacked(arrays.pop("manifest"))
        version = manifest["format"]
    except (FileNotFoundError, IsADirectoryError, PermissionError):
        raise
    except (
        *(EOFError, OSError, RuntimeError, zipfile.BadZipFile, zlib.error),
        *(AttributeError, KeyError, TypeError, ValueError),
    ) as error:
        raise ModelFormatError(DAMAGED) from error
    if version not in READABLE_VERSIONS:
        raise ModelFormatError(
            f"The model file has format {version}, and this version reads format {FORMAT_VERSION}. "
            "Train the model again."
        )
    return manifest, arrays
