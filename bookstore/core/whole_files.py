"""Files that appear whole or not at all, so that a failure never costs the previous one."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from bookstore.core.errors import Refusal


@contextmanager
def draft_of(path: Path) -> Iterator[Path]:
    """A name to write to. That file takes the place of `path` if the block ends well."""
    if not path.parent.is_dir() or path.is_dir():
        raise Refusal(f"{path} is not a file name in a folder that exists.")
    with tempfile.TemporaryDirectory(dir=path.parent) as folder:
        draft = Path(folder) / "draft"
        yield draft
        with draft.open("rb") as written:
            os.fsync(written.fileno())
        draft.replace(path)
