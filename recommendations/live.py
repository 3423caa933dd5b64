"""The model that this process serves from. A new one is opened off the request path."""

import logging
import os
import threading
import time
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, field

from django.conf import settings

from bookstore.core.models import Revision
from bookstore.core.revisions import current_revisions
from recommendations import store
from recommendations.engine.hybrid.ranker import FORMAT
from recommendations.engine.model import Model
from recommendations.models import LiveModel, ModelVersion

logger = logging.getLogger(__name__)

# A process that has just started has nothing else to serve from.
FIRST_MODEL_WAIT_SECONDS = 5


@dataclass(frozen=True, eq=False)
class OpenModel:
    version: int
    last_book_id: int
    engine: Model


@dataclass
class _Opening:
    model: OpenModel | None = None
    faults: dict[int, str] = field(default_factory=dict)


class _Holder:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self.renew_opener()
        self._revision: int | None = None
        self._opening: Future[_Opening] | None = None
        self._opening_since = 0.0
        self._model: OpenModel | None = None

    def renew_opener(self) -> None:
        self._opener = ThreadPoolExecutor(1, thread_name_prefix="model")

    def get(self, *, patient: bool) -> OpenModel | None:
        revision = current_revisions()[Revision.Topic.MODEL]
        timeout: float | None = 0
        with self._lock:
            if revision != self._revision:
                pointer = LiveModel.load()
                versions = [version for version in (pointer.version, pointer.previous) if version]
                self._opening = self._opener.submit(_open_first_usable, versions)
                self._opening_since = time.monotonic()
                self._revision, timeout = revision, settings.NEW_MODEL_WAIT_SECONDS
            opening = self._opening
        if opening:
            if self._model is None:
                # One wait for all requests, or a bucket that hangs would hold up each in turn.
                timeout = max(0, self._opening_since + FIRST_MODEL_WAIT_SECONDS - time.monotonic())
            if wait([opening], None if patient else timeout).done:
                self._adopt(opening)
        return self._model

    def _adopt(self, opening: Future[_Opening]) -> None:
        with self._lock:
            if self._opening is not opening:
                return
            self._opening = None
            self._model = opening.result().model
        # The dashboard shows the fault, and the next tick rebuilds.
        for version, fault in opening.result().faults.items():
            ModelVersion.objects.filter(pk=version).update(fault=fault)


def _open_first_usable(versions: list[ModelVersion]) -> _Opening:
    opening = _Opening()
    for version in versions:
        try:
            if version.format != FORMAT:
                raise store.DamagedModel("Another release of Grundy built it.")
            engine = Model(store.open_arrays(version.arrays))
        except Exception as error:  # Whatever went wrong, pages must go on without this model.
            logger.error("Model %s cannot serve. %s", version.pk, error)
            opening.faults[version.pk] = str(error)
        else:
            if version.books:
                opening.model = OpenModel(version.pk, version.last_book_id, engine)
            break
    store.keep_only_local_copies(version.arrays for version in versions)
    return opening


_holder = _Holder()
if hasattr(os, "register_at_fork"):  # A fork has none of its parent's threads.
    os.register_at_fork(after_in_child=_holder.renew_opener)


def live_model(*, patient: bool = False) -> OpenModel | None:
    """None if no model can serve. A patient caller waits for the newest one to open."""
    return _holder.get(patient=patient)
