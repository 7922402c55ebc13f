"""Unpack zip, gzip and tar files, up to a limit."""

import gzip
import lzma
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import IO

from termloom.formats.containers import ZIP_START, first_bytes, names_in_zip
from termloom.formats.errors import FormatError

MEGABYTE = 1024 * 1024
MAX_MEMBERS = 20_000
OFFICE_MEMBERS = {"[Content_Types].xml", "mimetype"}
_ZIP_STARTS, _GZIP_START = (ZIP_START, b"PK\x05\x06"), b"\x1f\x8b"
_WINDOWS_FILES = {"thumbs.db", "desktop.ini"}


@contextmanager
def unpacked(path: Path, name: str, max_bytes: int) -> Iterator[list[tuple[str, Path]]]:
    """The files inside an archive, each with its name there; or the file itself, if it is no archive."""
    with TemporaryDirectory(prefix="termloom-") as folder:
        unpacker = _Unpacker(Path(folder), name, max_bytes)
        try:
            members = unpacker.members(path)
        # RuntimeError is how zipfile reports a password, or a compression that it lacks.
        except (
            zipfile.BadZipFile,
            gzip.BadGzipFile,
            tarfile.TarError,
            zlib.error,
            lzma.LZMAError,
            EOFError,
            RuntimeError,
        ) as e:
            raise FormatError(f"{name} is a damaged or encrypted archive ({e}). Pack it again.") from e
        yield members


def is_archive(path: Path) -> bool:
    """By its start, so a damaged one is too. An office document is a zip file, but says inside what it is."""
    start = first_bytes(path, 512)
    if start.startswith(_ZIP_STARTS):
        return OFFICE_MEMBERS.isdisjoint(names_in_zip(path))
    return start.startswith(_GZIP_START) or _is_tar(start)


def check_zip(archive: zipfile.ZipFile, name: str, max_bytes: int) -> None:
    """Refuse from its directory an archive that is past a limit, before anything is unpacked."""
    _check_count(len(archive.infolist()), name)
    if sum(member.file_size for member in archive.infolist()) > max_bytes:
        raise _too_large(name, max_bytes)


class _Unpacker:
    def __init__(self, folder: Path, name: str, max_bytes: int) -> None:
        self.folder, self.name, self.max_bytes = folder, name, max_bytes
        self.files = 0

    def members(self, path: Path) -> list[tuple[str, Path]]:
        start = first_bytes(path, 512)
        if start.startswith(_ZIP_STARTS):
            with zipfile.ZipFile(path) as archive:
                # zipfile stops at the sizes that the archive declares, so they can be trusted.
                check_zip(archive, self.name, self.max_bytes)
                visible = (m for m in archive.infolist() if not m.is_dir() and _is_visible(m.filename))
                return [(m.filename, self._copy(archive.open(m))) for m in visible]
        if start.startswith(_GZIP_START) and not self.files:
            return self.members(self._copy(gzip.open(path)))
        if _is_tar(start):
            with tarfile.open(path, "r:") as tar:
                _check_count(sum(1 for _ in islice(tar, MAX_MEMBERS + 1)), self.name)
                regular = (m for m in tar if m.isreg() and not m.issparse() and _is_visible(m.name))
                return [(m.name, self._copy(stream)) for m in regular if (stream := tar.extractfile(m))]
        return [(self.name, path)]

    def _copy(self, stream: IO[bytes] | gzip.GzipFile) -> Path:
        """Under a number: the names in an archive are never used as paths."""
        self.files += 1
        path = self.folder / str(self.files)
        with stream, path.open("wb") as copy:
            while piece := stream.read(MEGABYTE):
                copy.write(piece)
                if copy.tell() > self.max_bytes:
                    raise _too_large(self.name, self.max_bytes)
        return path


def _is_tar(start: bytes) -> bool:
    return start[257:].startswith((b"ustar\0", b"ustar  \0"))


def _check_count(members: int, name: str) -> None:
    if members > MAX_MEMBERS:
        raise FormatError(f"{name} holds more than {MAX_MEMBERS:,} files. Join them, or split it.")


def _is_visible(name: str) -> bool:
    """macOS and Windows add files of their own to a folder."""
    path = PurePosixPath(name)
    is_hidden = any(part.startswith((".", "__MACOSX")) and part != ".." for part in path.parts)
    return not is_hidden and path.name.lower() not in _WINDOWS_FILES


def _too_large(name: str, max_bytes: int) -> FormatError:
    return FormatError(f"{name} unpacks to more than the limit of {max_bytes // MEGABYTE:,} MB. Split it.")
