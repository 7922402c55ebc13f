"""Look into a file before it is parsed. Office files come as a zip, or in Microsoft's older compound file."""

import mmap
import zipfile
from pathlib import Path

ZIP_START, COMPOUND_START = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
# Word and Excel wrap an encrypted file of their newer format in a compound file, under this name.
ENCRYPTED_STREAM = "EncryptedPackage"


def first_bytes(path: Path, length: int) -> bytes:
    with path.open("rb") as file:
        return file.read(length)


def names_in_zip(path: Path) -> list[str]:
    """Empty if it is damaged or no zip."""
    try:
        with zipfile.ZipFile(path) as archive:
            return archive.namelist()
    except (zipfile.BadZipFile, NotImplementedError, ValueError):
        return []


def has_stream(path: Path, name: str) -> bool:
    """Whether it is a compound file that has a part of this name."""
    if first_bytes(path, 4) != COMPOUND_START:
        return False
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
        return content.find(f"{name}\0".encode("utf-16-le"), 0) >= 0
