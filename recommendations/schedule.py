"""Decides, at each tick of beat, whether the model needs work."""

import threading
from datetime import timedelta

from django.utils import timezone

from bookstore.catalog.models import Book
from bookstore.core.jobs import enqueue, jobs_of
from bookstore.core.models import Job, Revision
from bookstore.core.revisions import kept_until_changed
from recommendations.building import add_new_books, engine_options, rebuild_model, request_rebuild
from recommendations.engine.hybrid.ranker import FORMAT
from recommendations.models import LiveModel, ModelVersion
from recommendations.publishing import release_hold
from recommendations.text import vectors

# A busy shop always has changed data. Resting nine times as long as a build took keeps
# rebuilds to a tenth of the clock.
REST_PER_BUILD = 9
REST_AFTER_FAILURE = timedelta(minutes=1)
# "Trending" and "new" fade even in a shop where nothing changes.
LONGEST_LIFE = timedelta(hours=12)
# More than this is an import, which the next rebuild takes in.
MOST_BOOKS_TO_ADD = 2000
REST_WITHOUT_TEXT_MODEL = timedelta(minutes=30)


def queue_what_is_due() -> None:
    pointer = LiveModel.load()
    live = pointer.version
    if live is None or not live.books:
        wanted = Book.objects.exists() and not _failed_lately(jobs_of(rebuild_model).first())
    elif live.fault or live.format != FORMAT:
        if pointer.held:
            release_hold()  # What staff went back to cannot serve.
        # A host that can open no model at all must not keep the workers building.
        wanted = _has_rested()
    else:
        _add_new_books_if_any(live)
        wanted = _is_stale(live) and _has_rested()
    # While an import runs, a build would be out of date before it had finished.
    busy = Job.objects.filter(queue=Job.Queue.HEAVY, state__in=Job.UNFINISHED)
    if busy.exclude(pk__in=jobs_of(vectors.embed_books)).exists():
        return
    if wanted and not LiveModel.load().held:
        request_rebuild(routine=True)
    _embed_books_if_any()


@kept_until_changed(Revision.Topic.CATALOGUE)
def _all_embedded() -> threading.Event:
    """Once set, it spares each tick a pass over the books until the catalogue changes."""
    return threading.Event()


def _embed_books_if_any() -> None:
    if (all_embedded := _all_embedded()).is_set():
        return
    failure = vectors.last_failure()
    if failure and failure.created_at > timezone.now() - REST_WITHOUT_TEXT_MODEL:
        return
    if not vectors.books_to_embed().exists():
        all_embedded.set()
    elif not _failed_lately(jobs_of(vectors.embed_books).first()):
        enqueue(vectors.embed_books, key="embed books")


def _add_new_books_if_any(live: ModelVersion) -> None:
    new_books = Book.objects.filter(pk__gt=live.last_book_id).count()
    if 0 < new_books <= MOST_BOOKS_TO_ADD and not _failed_lately(jobs_of(add_new_books).first()):
        enqueue(add_new_books, queue=Job.Queue.QUICK, key="add new books")


def _is_stale(live: ModelVersion) -> bool:
    revisions = Revision.current()
    return (
        live.catalogue_revision != revisions[Revision.Topic.CATALOGUE]
        or live.activity_revision != revisions[Revision.Topic.ACTIVITY]
        or live.options != repr(engine_options())
        or vectors.made_since(live.data_as_of)
        or live.data_as_of < timezone.now() - LONGEST_LIFE
    )


def _has_rested() -> bool:
    last = jobs_of(rebuild_model).first()
    if last is None or last.started_at is None or last.finished_at is None:
        return True
    # The next rebuild keeps the ranker, so the time that fitting it took says nothing of its cost.
    fitting = timedelta(seconds=last.result.get("ranker_seconds", 0))
    rest = REST_PER_BUILD * (last.finished_at - last.started_at - fitting)
    return timezone.now() >= last.finished_at + rest and not _failed_lately(last)


def _failed_lately(job: Job | None) -> bool:
    if job is None or job.state != Job.State.FAILED or job.finished_at is None:
        return False
    return timezone.now() < job.finished_at + REST_AFTER_FAILURE
