"""The side of a worker that helps with another's rebuild."""

import logging
import threading
import time
from contextlib import closing

from django.conf import settings
from django.db import connection

from bookstore.core.models import Job
from recommendations.engine.blocks import SHAREABLE, Crew
from recommendations.engine.tables import Arrays
from recommendations.engine.threads import in_parallel, keep_blas_to_one_thread
from recommendations.sharing import leading, scratch
from recommendations.sharing.board import RELEASE, SECONDS_BETWEEN_LOOKS, Board

logger = logging.getLogger(__name__)

shutting_down = threading.Event()
_helping = threading.Lock()


def help_with(build: str, release: str) -> None:
    """Computes blocks until the build ends or a job needs the worker. It may stop at any time."""
    board = Board(build)
    if release != RELEASE or _is_needed_elsewhere() or board.offers() is None:
        return
    if not _helping.acquire(blocking=False):
        return  # One at a time uses every thread, and leaves the worker a slot for jobs.
    try:
        import recommendations.engine.build  # noqa: F401  It names the functions of the blocks.

        keep_blas_to_one_thread("building")
        board.greet()
        helper = _Helper(board)
        with Crew(settings.BUILD_THREADS) as crew:
            in_parallel(lambda _: helper.take_blocks(), range(crew.size))
    finally:
        _helping.release()
    if board.is_closed():  # A last result may have come too late, or the leader have died.
        scratch.delete_all(build)


def _is_needed_elsewhere() -> bool:
    waiting = Job.objects.filter(queue=Job.Queue.HEAVY, state=Job.State.QUEUED)
    return shutting_down.is_set() or bool(leading.under_way) or waiting.exists()


class _Helper:
    def __init__(self, board: Board) -> None:
        self._board = board
        self._given: dict[str, Arrays] = {}
        self._loading = threading.Lock()

    def take_blocks(self) -> None:
        with closing(connection):
            while (offers := self._board.offers()) is not None and not _is_needed_elsewhere():
                try:
                    self._take_one(offers)
                except Exception:
                    # The end of a build deletes its files, perhaps from under a helper.
                    if not self._board.is_closed():
                        logger.exception("A block is left to the worker that leads the build")
                    return

    def _take_one(self, offers: dict[str, str]) -> None:
        for batch, function in offers.items():
            if (number := self._board.claim(batch)) is not None:
                result = SHAREABLE[function](self._arrays_of(batch, offers), number)
                self._board.post_result(batch, number, scratch.save(self._board.build, result))
                return
        time.sleep(SECONDS_BETWEEN_LOOKS)

    def _arrays_of(self, batch: str, offers: dict[str, str]) -> Arrays:
        with self._loading:
            self._given = {name: given for name, given in self._given.items() if name in offers}
            if batch not in self._given:
                self._given[batch] = scratch.load(batch)
            return self._given[batch]
