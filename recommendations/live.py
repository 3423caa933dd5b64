"""The model that this process serves from. A new one is opened off the request path."""

import logging
import math
import os
import threading
import time
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import dataclass, field

from django.conf import settings
from django.http import HttpRequest, HttpResponse

from bookstore.core.http import View
from bookstore.core.models import Revision
from bookstore.core.revisions import current_revisions
from recommendations import store
from recommendations.engine.hybrid.ranker import FORMAT
from recommendations.engine.model import Model
from recommendations.models import LiveModel, ModelVersion

logger = logging.getLogger(__name__)

# A process that has just started has nothing else to serve from.
FIRST_MODEL_WAIT_SECONDS = 5
SECONDS_BETWEEN_TRIES = 5  # While the storage is away, or the disk is full.
# How often the files of an open model are checked: their sizes and times, and their digests.
SECONDS_BETWEEN_LOOKS = 0.05
SECONDS_BETWEEN_DIGESTS = 300
SECONDS_BETWEEN_DIGESTS_AFTER_FAILURES = 10


@dataclass(frozen=True, eq=False)
class OpenModel:
    version: int
    last_book_id: int
    engine: Model


@dataclass
class _Opening:
    model: OpenModel | None = None
    copies: store.LocalCopies | None = None
    faults: dict[int, str] = field(default_factory=dict)
    try_again: bool = False


class _Holder:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self.renew_opener()
        self._revision: int | None = None
        self._opening: Future[_Opening] | None = None
        self._opening_since = self._looked_at = self._digested_at = -math.inf
        self._model: OpenModel | None = None
        self._copies: store.LocalCopies | None = None
        self.next_try = math.inf
        self.models_dropped = 0

    def renew_opener(self) -> None:
        self._opener = ThreadPoolExecutor(1, thread_name_prefix="model")

    def get(self, *, patient: bool) -> OpenModel | None:
        revision = current_revisions()[Revision.Topic.MODEL]
        timeout: float | None = 0
        with self._lock:
            now = time.monotonic()
            if self._copies and now >= self._looked_at + SECONDS_BETWEEN_LOOKS:
                self._looked_at = now
                if not self._copies.are_untouched():
                    self._drop_model()
                elif now >= max(self._digested_at, self._opening_since) + SECONDS_BETWEEN_DIGESTS:
                    self._digested_at = now
                    self._opener.submit(self._drop_model_unless_whole, self._copies)
            if revision != self._revision:
                self._start_opening()
                self._opening_since = now
                self._revision, timeout = revision, settings.NEW_MODEL_WAIT_SECONDS
            elif now >= self.next_try and not self._opening:
                self._start_opening()  # No request waits for this one.
            opening = self._opening
        if opening:
            if self._model is None:
                # One wait for all requests, or a bucket that hangs would hold up each in turn.
                timeout = max(0, self._opening_since + FIRST_MODEL_WAIT_SECONDS - time.monotonic())
            if wait([opening], None if patient else timeout).done:
                self._adopt(opening)
        return self._model

    def drop_model_if_damaged(self) -> None:
        with self._lock:
            if not self._copies:
                return
            whole, now = self._copies.are_untouched(), time.monotonic()
            if whole and now >= self._digested_at + SECONDS_BETWEEN_DIGESTS_AFTER_FAILURES:
                self._digested_at, whole = now, self._copies.are_whole()
            if not whole:
                self._drop_model()

    def _drop_model_unless_whole(self, copies: store.LocalCopies) -> None:
        if not copies.are_whole():
            with self._lock:
                if self._copies is copies:
                    self._drop_model()

    def _drop_model(self) -> None:
        """The next request opens it again, which copies a changed file afresh from the storage."""
        logger.error("This host's copy of the model has changed, so it is opened again.")
        self._model = self._copies = self._revision = None
        self.models_dropped += 1

    def _start_opening(self) -> None:
        pointer = LiveModel.load()
        versions = [version for version in (pointer.version, pointer.previous) if version]
        self._opening = self._opener.submit(_open_first_usable, versions)

    def _adopt(self, opening: Future[_Opening]) -> None:
        with self._lock:
            if self._opening is not opening:
                return
            self._opening, opened = None, opening.result()
            self.next_try = (
                time.monotonic() + SECONDS_BETWEEN_TRIES if opened.try_again else math.inf
            )
            if not (opened.try_again and self._model):
                self._model, self._copies = opened.model, opened.copies
        # The dashboard shows the fault, and the next tick rebuilds.
        for version, fault in opened.faults.items():
            ModelVersion.objects.filter(pk=version).update(fault=fault)


def _open_first_usable(versions: list[ModelVersion]) -> _Opening:
    opening = _Opening()
    for version in versions:
        try:
            engine = _open(version)
        except store.DamagedModel as damage:
            logger.error("Model %s cannot serve. %s", version.pk, damage)
            opening.faults[version.pk] = str(damage)
        except Exception as error:  # Each storage has errors of its own, and pages must go on.
            logger.error("Model %s cannot be opened just now. %s", version.pk, error)
            opening.try_again = True
        else:
            if version.books:
                opening.model = OpenModel(version.pk, version.last_book_id, engine)
                opening.copies = store.LocalCopies(version.arrays)
            break
    store.keep_only_local_copies(version.arrays for version in versions)
    return opening


def _open(version: ModelVersion) -> Model:
    if version.format == FORMAT:
        with suppress(KeyError):  # It lacks an array.
            return Model(store.open_arrays(version.arrays))
    raise store.DamagedModel("Another release of Grundy built it.")


_holder = _Holder()
if hasattr(os, "register_at_fork"):  # A fork has none of its parent's threads.
    os.register_at_fork(after_in_child=_holder.renew_opener)


def live_model(*, patient: bool = False) -> OpenModel | None:
    """None if no model can serve. A patient caller waits for the newest one to open."""
    return _holder.get(patient=patient)


def live_model_is_out_of_reach() -> bool:
    """Whether this process is waiting to try the storage again."""
    live_model()
    return _holder.next_try < math.inf


def damaged_model_middleware(get_response: View) -> View:
    """Answers again if a request may have failed because the model changed under it."""

    def middleware(request: HttpRequest) -> HttpResponse:
        dropped = _holder.models_dropped
        response = get_response(request)
        if response.status_code == 500:
            _holder.drop_model_if_damaged()
            if _holder.models_dropped != dropped and request.method in ("GET", "HEAD"):
                return get_response(request)
        return response

    return middleware
