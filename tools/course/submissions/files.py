"""List the files in a folder of submissions, looking inside zips and changing nothing."""

import io
import os
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from pathlib import Path, PurePosixPath

from tools.course.notes import Kind, Note

MAX_ZIP = 1_000_000_000  # bytes
MAX_NOTEBOOK = 100_000_000
MAX_OTHER = 10_000_000
MAX_ZIP_DEPTH = 3
DEBRIS = {"__macosx", "__pycache__", "site-packages", "venv", "thumbs.db", "desktop.ini"}
# What a notebook may be saved as, and what is meant for a person and never for its code.
NOTEBOOK_SUFFIXES = {"", ".json", ".txt"}
DOCUMENT_SUFFIXES = {".pdf", ".doc", ".docx", ".htm", ".html", ".jpeg", ".jpg", ".png"}

Stamp = tuple[int, ...]


@dataclass(frozen=True)
class File:
    """It has `data` if it may be a notebook or serve one, and a `problem` if unreadable."""

    path: PurePosixPath
    modified: Stamp = ()
    data: bytes | None = None
    problem: Note | None = None

    @property
    def is_called_notebook(self) -> bool:
        return "ipynb" in self.path.name.lower()


def find_files(root: Path) -> list[File]:
    """Everything under a folder or in a zip. An empty folder is listed too, as a problem."""
    if root.is_dir():
        return list(_folder(root, PurePosixPath()))
    if zipfile.is_zipfile(root):
        return list(_archive(root, PurePosixPath(), depth=1))
    return list(_on_disk(root, PurePosixPath(root.name)))


def _is_debris(name: str) -> bool:
    return name.startswith((".", "~$")) or name.lower() in DEBRIS


def _folder(folder: Path, path: PurePosixPath) -> Iterator[File]:
    try:
        entries = [entry for entry in sorted(folder.iterdir()) if not _is_debris(entry.name)]
    except OSError as error:
        yield File(path, problem=Note(Kind.UNOPENED, {"error": error.strerror}))
        return
    if not entries and path.parts:
        yield File(path, problem=Note(Kind.EMPTY_FOLDER))
    for entry in entries:
        inside = path / os.fsencode(entry.name).decode(errors="replace")
        # An unpacked zip can hold a link, which could lead to the secret or a classmate's work.
        if entry.is_symlink():
            yield File(inside, problem=Note(Kind.NOT_A_FILE))
        elif entry.is_dir():
            yield from _folder(entry, inside)
        else:
            yield from _on_disk(entry, inside)


def _on_disk(file: Path, path: PurePosixPath) -> Iterator[File]:
    if not file.is_file():
        yield File(path, problem=Note(Kind.NOT_A_FILE))
        return
    status = file.stat()
    modified = tuple(datetime.fromtimestamp(status.st_mtime).timetuple()[:6])
    yield from _opened(File(path, modified), status.st_size, file.read_bytes, depth=0)


def _archive(source: Path | io.BytesIO, path: PurePosixPath, depth: int) -> Iterator[File]:
    with zipfile.ZipFile(source) as archive:
        members = {}
        for item in archive.infolist():
            inside = path / item.filename.replace("\\", "/").lstrip("/")
            if not any(map(_is_debris, inside.parts)):
                members[inside] = item
        occupied = {parent for inside in members for parent in inside.parents}
        if not members and path.parts:
            yield File(path, problem=Note(Kind.EMPTY_ZIP))
        for inside, item in sorted(members.items()):
            if not item.is_dir():
                read = partial(archive.read, item)
                yield from _opened(File(inside, item.date_time), item.file_size, read, depth)
            elif inside not in occupied:
                yield File(inside, problem=Note(Kind.EMPTY_FOLDER))


def _opened(file: File, size: int, read: Callable[[], bytes], depth: int) -> Iterator[File]:
    """The file with its data or, if it is a zip, the files in it."""
    suffix = file.path.suffix.lower()
    is_zip = suffix == ".zip" and depth < MAX_ZIP_DEPTH
    may_hold_work = is_zip or file.is_called_notebook or suffix in NOTEBOOK_SUFFIXES
    if not may_hold_work and (suffix in DOCUMENT_SUFFIXES or size > MAX_OTHER):
        yield file
        return
    if size > (MAX_ZIP if is_zip else MAX_NOTEBOOK):
        yield File(file.path, problem=Note(Kind.TOO_LARGE, {"megabytes": size / 1e6}))
        return
    try:
        if is_zip:
            yield from _archive(io.BytesIO(read()), file.path, depth + 1)
        else:
            yield File(file.path, file.modified, read())
    # A damaged or encrypted zip raises whatever its decompressor does.
    except Exception as error:
        yield File(file.path, problem=Note(Kind.UNOPENED, {"error": str(error)}))
