"""List the files in a folder of submissions, looking inside zips and changing nothing."""

import io
import os
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from pathlib import Path, PurePosixPath

MAX_BYTES = 100_000_000
MAX_ZIP_DEPTH = 3
DEBRIS = {"__macosx", "__pycache__", "site-packages", "venv", "thumbs.db", "desktop.ini"}

Stamp = tuple[int, ...]


@dataclass(frozen=True)
class File:
    """A file that may hold a notebook has `data`, and one that cannot be read a `problem`."""

    path: PurePosixPath
    modified: Stamp = ()
    data: bytes | None = None
    problem: str = ""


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
        yield File(path, problem=f"The folder cannot be read: {error.strerror}.")
        return
    if not entries and path.parts:
        yield File(path, problem="The folder is empty.")
    for entry in entries:
        inside = path / os.fsencode(entry.name).decode(errors="replace")
        yield from _folder(entry, inside) if entry.is_dir() else _on_disk(entry, inside)


def _on_disk(file: Path, path: PurePosixPath) -> Iterator[File]:
    if not file.is_file():
        yield File(path, problem="This is a broken link, or not an ordinary file.")
        return
    status = file.stat()
    modified = tuple(datetime.fromtimestamp(status.st_mtime).timetuple()[:6])
    yield from _file(path, modified, status.st_size, file.read_bytes, depth=0)


def _archive(source: Path | io.BytesIO, path: PurePosixPath, depth: int) -> Iterator[File]:
    with zipfile.ZipFile(source) as archive:
        members = {
            path / item.filename.replace("\\", "/").lstrip("/"): item
            for item in archive.infolist()
        }
        members = {key: item for key, item in members.items() if not _in_debris(key)}
        occupied = {parent for key in members for parent in key.parents}
        if not members and path.parts:
            yield File(path, problem="The zip is empty.")
        for inside, item in sorted(members.items()):
            if not item.is_dir():
                read = partial(archive.read, item)
                yield from _file(inside, item.date_time, item.file_size, read, depth)
            elif inside not in occupied:
                yield File(inside, problem="The folder is empty.")


def _in_debris(path: PurePosixPath) -> bool:
    return any(map(_is_debris, path.parts))


def _file(
    path: PurePosixPath, modified: Stamp, size: int, read: Callable[[], bytes], depth: int
) -> Iterator[File]:
    suffix = path.suffix.lower()
    is_zip = suffix == ".zip" and depth < MAX_ZIP_DEPTH
    if not (is_zip or "ipynb" in path.name.lower() or suffix in {"", ".json", ".txt"}):
        yield File(path, modified)
    elif size > MAX_BYTES * (10 if is_zip else 1):
        yield File(path, problem=f"At {size / 1e6:.0f} MB, the file is too large to open.")
    else:
        try:
            if is_zip:
                yield from _archive(io.BytesIO(read()), path, depth + 1)
            else:
                yield File(path, modified, read())
        # A damaged or encrypted zip raises whatever its decompressor does.
        except Exception as error:
            yield File(path, problem=f"The file cannot be opened: {error}.")
