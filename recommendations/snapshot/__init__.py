"""Reads the database into the engine's inputs."""

import time

import numpy as np

from bookstore.catalog.models import Book
from bookstore.core.text import fold
from bookstore.readers.models import Reader
from recommendations.engine.inputs import Readers, Snapshot
from recommendations.snapshot.activity import without_books
from recommendations.snapshot.books import read_books
from recommendations.snapshot.whole_shop import start_reading_activity


def take_snapshot() -> Snapshot:
    """The whole shop, read with no transaction so that no writer waits for it."""
    taken_at = time.time()
    finish_reading = start_reading_activity()
    books, readers = read_books(Book.objects.all()), _read_readers()
    not_for_them = Reader.not_for_me.through.objects.values_list("reader", "book")
    activity = without_books(finish_reading(), list(not_for_them))
    # This drops excluded readers, and whatever came or went in the meantime.
    still_there = np.isin(activity.book_ids, books.ids) & np.isin(
        activity.reader_ids, np.append(readers.ids, 0)
    )
    if not still_there.all():
        activity = activity.where(still_there)
    return Snapshot(books=books, readers=readers, activity=activity, taken_at=taken_at)


def _read_readers() -> Readers:
    rows = list(
        Reader.objects.filter(excluded=False)
        .order_by("pk")
        .values_list("pk", "birth_year", "region")
    )
    return Readers(
        ids=np.array([pk for pk, _, _ in rows], np.int64),
        birth_years=np.array([birth_year for _, birth_year, _ in rows], np.float32),
        regions=[region and fold(region) for _, _, region in rows],
    )
