"""A build's working files in the model storage. `store.delete_orphans` gets any left behind."""

import io
import uuid
from contextlib import suppress

import numpy as np
from django.core.files import File
from django.core.files.storage import storages

from recommendations import store
from recommendations.engine.tables import Arrays


def save(build: str, arrays: Arrays) -> str:
    """The new file's name. Tell it to nobody before this returns, and it is never seen in part."""
    content = io.BytesIO()
    np.savez(content, allow_pickle=False, **arrays)
    return storages["models"].save(f"scratch-{build}-{uuid.uuid4().hex}.npz", File(content))


def load(name: str) -> Arrays:
    """A damaged file fails its checksum, and raises."""
    with storages["models"].open(name) as file, np.load(file, allow_pickle=False) as arrays:
        return dict(arrays)


def delete_all(build: str) -> None:
    with suppress(FileNotFoundError):  # Nothing has been saved yet.
        names = storages["models"].listdir("")[1]
        store.delete_files(name for name in names if name.startswith(f"scratch-{build}-"))
