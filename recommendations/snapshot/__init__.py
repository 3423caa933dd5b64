"""Reads the database into the engine's inputs."""

import time

import numpy as np

from bookstore.catalog.models import Book
from recommendations.engine.inputs import Snapshot
from recommendations.snapshot.activity import read_activity, select_events
from recommendations.snapshot.books import read_books
from recommendations.snapshot.readers import read_readers


def take_snapshot() -> Snapshot:
    """The whole shop, read with no transaction so that no writer waits for it."""
    taken_at = time.time()
    activity = read_activity()
    books, readers = read_books(Book.objects.all()), read_readers()
    # This drops excluded readers, and whatever was deleted in the meantime.
    still_there = np.isin(activity.book_ids, books.ids) & np.isin(
        activity.reader_ids, np.append(readers.ids, 0)
    )
    if not still_there.all():
        activity = select_events(activity, still_there)
    return Snapshot(books=books, readers=readers, activity=activity, taken_at=taken_at)
