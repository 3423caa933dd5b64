"""A model's arrays as files: in the shared storage, and in a checked copy on each host."""

import hashlib
import io
import os
import shutil
import uuid
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from datetime import timedelta
from pathlib import Path
from typing import Any, TypedDict

import numpy as np
from django.conf import settings
from django.core.files import File, locks
from django.core.files.storage import storages
from django.utils import timezone
from numpy.typing import NDArray

Arrays = Mapping[str, NDArray[Any]]


class StoredArray(TypedDict):
    path: str
    digest: str
    size: int


Manifest = dict[str, StoredArray]

# No build takes this long to save its files, so older ones that no model lists are a crash's.
ORPHAN_AGE = timedelta(hours=1)
_COPIES = "model-copies"


class DamagedModel(Exception):
    """A file is missing, has a wrong digest or is of another format. Any other error may pass."""


def save_arrays(arrays: Arrays) -> Manifest:
    """Saves all of them or, if the disk fills, none."""
    prefix = uuid.uuid4().hex
    manifest: Manifest = {}
    try:
        for name, array in arrays.items():
            content = io.BytesIO()
            np.save(content, array, allow_pickle=False)
            manifest[name] = {
                "path": f"{prefix}-{len(manifest)}.npy",
                "digest": hashlib.sha256(content.getbuffer()).hexdigest(),
                "size": content.tell(),
            }
            storages["models"].save(manifest[name]["path"], File(content))
    except BaseException:
        delete_files(stored["path"] for stored in manifest.values())
        raise
    return manifest


def open_arrays(manifest: Manifest) -> dict[str, NDArray[Any]]:
    """Mapped read-only, so that the processes of one host share the memory."""
    return {name: _open_array(stored) for name, stored in manifest.items()}


class LocalCopies:
    """The files under an open model, which change its arrays if anything writes to them."""

    def __init__(self, manifest: Manifest) -> None:
        self._files = {_copy_of(stored): stored for stored in manifest.values()}
        self._stamps = {path: _stamp(path) for path in self._files}

    def are_untouched(self) -> bool:
        """Quick. A copy that was deleted stays whole for those who map it."""
        return all(_stamp(path) in (stamp, None) for path, stamp in self._stamps.items())

    def are_whole(self) -> bool:
        """Slow, but it also finds what a failing disk has changed."""
        try:
            return all(_is_whole(path, file) for path, file in self._files.items() if path.exists())
        except OSError:
            return False


def _stamp(path: Path) -> tuple[int, int, int] | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns


def delete_files(paths: Iterable[str]) -> None:
    for path in paths:
        storages["models"].delete(path)


def delete_orphans(listed_paths: set[str]) -> None:
    storage, cutoff = storages["models"], timezone.now() - ORPHAN_AGE
    with suppress(FileNotFoundError):  # Nothing saved yet, or another process was first.
        unlisted = set(storage.listdir("")[1]) - listed_paths
        delete_files(path for path in unlisted if storage.get_modified_time(path) < cutoff)


def keep_only_local_copies(manifests: Iterable[Manifest]) -> None:
    """A process that still maps a deleted copy keeps it until it lets go."""
    kept = {stored["digest"] for manifest in manifests for stored in manifest.values()}
    with suppress(OSError), _copies() as folder:
        for copy in folder.glob("*.npy"):
            if copy.stem not in kept:
                copy.unlink()


@contextmanager
def _copies() -> Iterator[Path]:
    """The host's folder of copies, locked: one process must not delete what another is opening."""
    folder = settings.DATA_DIR / _COPIES
    folder.mkdir(mode=0o700, exist_ok=True)
    handle = os.open(folder, os.O_RDONLY)
    try:
        locks.lock(handle, locks.LOCK_EX)
        yield folder
    finally:
        os.close(handle)


def _copy_of(stored: StoredArray) -> Path:
    return settings.DATA_DIR / _COPIES / f"{stored['digest']}.npy"


def _open_array(stored: StoredArray) -> NDArray[Any]:
    with _copies() as folder:
        copy, draft = _copy_of(stored), folder / "draft.npy"
        if not (copy.exists() and _is_whole(copy, stored)):
            try:
                source = storages["models"].open(stored["path"])
            except FileNotFoundError as error:
                raise DamagedModel(f"Its file {stored['path']} is missing.") from error
            with source, draft.open("wb") as target:
                shutil.copyfileobj(source, target)
            if not _is_whole(draft, stored):
                raise DamagedModel(f"Its file {stored['path']} is not as it was saved.")
            draft.replace(copy)
        # A plain view indexes faster than a memmap does.
        return np.asarray(np.load(copy, mmap_mode="r", allow_pickle=False))


def _is_whole(path: Path, stored: StoredArray) -> bool:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest() == stored["digest"]
