"""The side of the worker that runs the rebuild."""

import logging
import threading
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from django.conf import settings

from bookstore.core.jobs import send_task
from bookstore.core.models import Job
from bookstore.core.redis import SECONDS_WITHOUT
from recommendations.engine.blocks import Batch, Crew
from recommendations.sharing import scratch
from recommendations.sharing.board import RELEASE, SECONDS_BETWEEN_LOOKS, Board

logger = logging.getLogger(__name__)

FEWEST_BLOCKS = 4  # With fewer left in a batch, its arrays are not worth sending.
SECONDS_BETWEEN_INVITATIONS = 0.25

under_way: set[str] = set()
"""The builds that this process leads. It has no core to spare while there is one."""


class Liaison:
    """Offers a crew's blocks to helpers, and brings it their results."""

    def __init__(self, crew: Crew) -> None:
        self.crew, self.board = crew, Board(uuid.uuid4().hex)
        self.finished = threading.Event()
        self.blocks_from_helpers = 0
        self._offered: dict[str, Batch] = {}
        self._shown: dict[str, str] = {}
        self._has_helpers = False
        self._next_call = 0.0

    def run(self) -> None:
        try:
            while not self.finished.wait(SECONDS_BETWEEN_LOOKS):
                self._look()
        except Exception:
            logger.exception("The build goes on without other workers")
        finally:
            if self._next_call:
                self.board.close(*self._offered)
            if self._has_helpers:
                scratch.delete_all(self.board.build)

    def _look(self) -> None:
        batches = self.crew.open_batches()
        large = [batch for batch in batches if _is_worth_sharing(batch)]
        if not (large or self._next_call):
            return  # A small shop never gets further.
        names = {batch: name for name, batch in self._offered.items()}
        offers = {names[batch]: batch.work.__name__ for batch in batches if batch in names}
        is_due = time.monotonic() >= self._next_call
        if is_due or offers != self._shown:
            self.board.show_offers(offers)
            self._shown = offers
        if is_due:
            self._next_call = time.monotonic() + SECONDS_BETWEEN_INVITATIONS
            if large:
                self._invite()
        while (post := self.board.next_post()) is not None:
            self._has_helpers = True
            if post:
                self._receive(*post)
        if self._has_helpers and (new := [batch for batch in large if batch not in names]):
            self._offer(new[0])

    def _invite(self) -> None:
        """Again and again, since each reaches one worker, and workers come free at any time."""
        task, arguments = "recommendations.tasks.help_with_build", [self.board.build, RELEASE]
        if not send_task(task, arguments, queue=Job.Queue.HEAVY, expires=5):
            self._next_call += SECONDS_WITHOUT

    def _offer(self, batch: Batch) -> None:
        name = scratch.save(self.board.build, batch.given)
        self._offered[name] = batch
        self.crew.hand_over(
            batch, partial(self.board.list_blocks, name), partial(self.board.claim, name)
        )

    def _receive(self, name: str, number: int, file: str) -> None:
        if self.crew.deliver(self._offered[name], number, scratch.load(file)):
            self.blocks_from_helpers += 1


def _is_worth_sharing(batch: Batch) -> bool:
    return batch.is_shareable and len(batch.not_begun) >= FEWEST_BLOCKS


@contextmanager
def sharing_blocks() -> Iterator[Liaison]:
    """Blocks that start in here run in this process's threads, and on any free workers."""
    with Crew(settings.BUILD_THREADS) as crew:
        liaison = Liaison(crew)
        thread = threading.Thread(target=liaison.run, name="liaison", daemon=True)
        under_way.add(liaison.board.build)
        if settings.REDIS_URL:  # The embedded broker has one host, and so no other cores.
            thread.start()
        try:
            yield liaison
        finally:
            under_way.discard(liaison.board.build)
            liaison.finished.set()
            if settings.REDIS_URL:
                thread.join()
