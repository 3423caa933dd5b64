"""Starting processes that share their parent's memory, and that end when it does."""

import multiprocessing
import sys
import threading
from collections.abc import Callable
from typing import Any

# A fork begins with all that its parent has loaded, and shares those pages for as long as neither
# writes to them. macOS's own libraries do not survive one.
CONTEXT: Any = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")


def when_parent_ends(end: Callable[[], object]) -> None:
    """However it ends, even by SIGKILL. For a process that CONTEXT has started."""

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            end()

    threading.Thread(target=watch, daemon=True).start()
