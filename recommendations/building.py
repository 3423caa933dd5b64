"""The jobs that make models. The engine's training code is loaded only where they run."""

import copy
import time
from contextlib import suppress
from dataclasses import replace
from datetime import timedelta
from typing import Any, cast

import numpy as np
from django.conf import settings
from django.utils import timezone

from bookstore.catalog.models import Book
from bookstore.core.errors import Refusal
from bookstore.core.jobs import JobRun, enqueue
from bookstore.core.models import Job, Revision
from bookstore.readers.models import IS_SELF_REPORTED, LEAST_TRUST, Rating, Reader
from bookstore.readers.totals import set_trust
from recommendations import store
from recommendations.engine.blocks import Threads, computing_on
from recommendations.engine.hybrid.ranker import FORMAT
from recommendations.engine.inputs import Snapshot
from recommendations.engine.options import Options
from recommendations.models import LiveModel, ModelVersion
from recommendations.publishing import publish, publish_extension
from recommendations.snapshot import take_snapshot
from recommendations.snapshot.books import read_books
from recommendations.text.vectors import made_since

HELD = "Staff went back to an earlier model, which stays until it is released on the dashboard."
# Fitting the ranker is the slow part of a build, and its weights drift slowly.
REFIT_AFTER = timedelta(days=1)
SLOW_TO_FIT_FROM = 50_000  # Events. A larger shop's first shelves do not wait for the ranker.


def engine_options() -> Options:
    return Options(similarity=cast(Any, settings.SIMILARITY))


def request_rebuild(*, routine: bool = False, owner_id: int | None = None) -> Job:
    """Queues a rebuild, or returns the one that is already under way."""
    return enqueue(rebuild_model, {"routine": routine}, key="rebuild", owner_id=owner_id)


def build_executor() -> Threads:
    if not settings.DASK_SCHEDULER:
        return Threads(settings.BUILD_THREADS)
    from recommendations.engine.cluster import Cluster

    return Cluster(settings.DASK_SCHEDULER, settings.BUILD_THREADS)


def rebuild_model(run: JobRun, *, routine: bool = False) -> dict[str, Any]:
    """A routine rebuild keeps the live model's ranking weights while they still fit."""
    executor = build_executor()
    with computing_on(executor):
        return _rebuild(run, routine) | executor.summary()


def _rebuild(run: JobRun, routine: bool) -> dict[str, Any]:
    from recommendations.audiences import infer_audiences
    from recommendations.engine.build import RANKER_STAGE, build
    from recommendations.engine.learn.dataset import Dataset

    pointer = LiveModel.load()
    if pointer.held:
        raise Refusal(HELD)
    started, options = time.perf_counter(), engine_options()
    # Read before the data, so that a write made meanwhile leads to another build.
    data_as_of, revisions = timezone.now(), Revision.current()
    run.report("Reading the shop's data", 0)
    snapshot = take_snapshot()
    save_trusted_totals(snapshot)
    catalogue_revision = revisions[Revision.Topic.CATALOGUE]
    if not (routine and _knows_the_books(pointer.version, catalogue_revision)):
        run.report("Working out whom the books are for", 0.05)
        catalogue_revision = infer_audiences(snapshot.books, catalogue_revision)
    if routine and pointer.version is None and len(snapshot.activity.book_ids) > SLOW_TO_FIT_FROM:
        # These options make the model stale at once, so the next rebuild fits the ranker.
        options = replace(options, learn_ranking=False)
    version = ModelVersion(
        format=FORMAT,
        options=repr(options),
        data_as_of=data_as_of,
        catalogue_revision=catalogue_revision,
        activity_revision=revisions[Revision.Topic.ACTIVITY],
        last_book_id=int(snapshot.books.ids.max(initial=0)),
        books=len(snapshot.books.ids),
        readers=len(snapshot.readers.ids),
        events=len(snapshot.activity.book_ids),
    )
    previous = _inherit_ranker(version, pointer.version if routine else None)
    data = Dataset.of(snapshot)
    del snapshot  # Its events are a fifth of a large build's memory.
    stage_starts = {}

    def report(stage: str, done: float) -> None:
        stage_starts[stage] = time.perf_counter()
        run.report(stage, 0.1 + 0.8 * done)

    arrays = build(data, options, report, previous)
    ranker_seconds = time.perf_counter() - stage_starts[RANKER_STAGE]
    del data
    run.report("Publishing", 0.9)
    _attach(version, store.save_arrays(arrays))
    version.build_seconds = time.perf_counter() - started
    return {
        "published": publish(version),
        "version": version.pk,
        "books": version.books,
        "readers": version.readers,
        "events": version.events,
        "seconds": version.build_seconds,
        "ranker_seconds": ranker_seconds,
    }


def add_new_books(run: JobRun) -> dict[str, Any]:
    """Gives the books that the live model lacks their content neighbours, with no rebuild."""
    from recommendations.engine.stages import add_books

    base = LiveModel.load().version
    if base is None:
        return {"added": 0}
    books = read_books(Book.objects.filter(pk__gt=base.last_book_id))
    if not len(books.ids):
        return {"added": 0}
    old = store.open_arrays(base.arrays)
    arrays = add_books(old, books)
    changed = {name: array for name, array in arrays.items() if array is not old.get(name)}
    version = copy.copy(base)
    version.pk, version.created_at = None, timezone.now()
    version.last_book_id, version.books = int(books.ids[-1]), base.books + len(books.ids)
    unchanged = {name: base.arrays[name] for name in arrays.keys() - changed.keys()}
    _attach(version, unchanged | store.save_arrays(changed))
    return {"added": len(books.ids) if publish_extension(version, base=base) else 0}


def _knows_the_books(live: ModelVersion | None, catalogue_revision: int) -> bool:
    """Whether the books and their text vectors are as they were at the last rebuild."""
    return (
        live is not None
        and (live.format, live.catalogue_revision) == (FORMAT, catalogue_revision)
        and not made_since(live.data_as_of)
    )


def _inherit_ranker(version: ModelVersion, live: ModelVersion | None) -> store.Arrays | None:
    """The arrays of the live model's ranker, if it is recent enough. Notes its age on `version`."""
    if (
        live
        and (live.format, live.options) == (version.format, version.options)
        and version.data_as_of - live.ranker_fitted_at < REFIT_AFTER
    ):
        ranker = {name: file for name, file in live.arrays.items() if name.startswith("ranker_")}
        with suppress(store.DamagedModel):
            arrays = store.open_arrays(ranker)
            version.ranker_fitted_at = live.ranker_fitted_at
            return arrays
    version.ranker_fitted_at = version.data_as_of
    return None


def _attach(version: ModelVersion, manifest: store.Manifest) -> None:
    version.arrays = manifest
    version.size = sum(stored["size"] for stored in manifest.values())


def save_trusted_totals(snapshot: Snapshot) -> None:
    """Writes only the readers whose trust has changed."""
    activity = snapshot.activity
    own = Rating.objects.filter(IS_SELF_REPORTED).values("reader")
    stored = dict(Reader.objects.filter(pk__in=own).values_list("pk", "trust"))
    # What the shop sent about a reader weighs 1, so their own trust is the least of their events'.
    # It stays infinite for one whom the snapshot lacks.
    theirs = np.isin(activity.reader_ids, np.fromiter(stored, np.int64), kind="table")
    least = np.full(max(stored, default=0) + 1, np.inf, np.float32)
    np.minimum.at(least, activity.reader_ids[theirs], activity.trust[theirs])
    earned = (np.rint(least / LEAST_TRUST) * LEAST_TRUST).tolist()
    set_trust({pk: earned[pk] for pk, trust in stored.items() if earned[pk] not in (trust, np.inf)})
