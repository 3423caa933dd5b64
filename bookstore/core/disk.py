"""Room in the data folder."""

import shutil
import tempfile
from typing import Literal

from django.conf import settings

LOW_BELOW = 200 << 20  # About one more model of a large shop, and its copy.


def disk_state() -> Literal["ok", "low", "full"]:
    """It tries a write, since a quota or a disk gone read-only does not show in the free space."""
    try:
        with tempfile.TemporaryFile(dir=settings.DATA_DIR) as file:
            file.write(bytes(64 << 10))
        return "low" if shutil.disk_usage(settings.DATA_DIR).free < LOW_BELOW else "ok"
    except OSError:
        return "full"
